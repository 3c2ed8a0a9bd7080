add_layer(inspect store)
