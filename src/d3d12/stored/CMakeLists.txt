add_layer(stored plan store)
