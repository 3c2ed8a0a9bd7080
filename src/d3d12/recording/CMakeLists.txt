add_layer(recording timeline store)
