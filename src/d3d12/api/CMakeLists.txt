add_layer(api format)
