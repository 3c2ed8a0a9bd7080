add_layer(redo watch store)
