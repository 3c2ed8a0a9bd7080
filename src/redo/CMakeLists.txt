add_layer(redo judge store)
