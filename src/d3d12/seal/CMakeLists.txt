add_layer(seal recording)
