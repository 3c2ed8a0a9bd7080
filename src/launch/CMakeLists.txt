add_layer(launch format)
