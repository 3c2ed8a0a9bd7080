add_layer(capture model)
