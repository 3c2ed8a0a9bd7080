add_layer(seal timeline store)
