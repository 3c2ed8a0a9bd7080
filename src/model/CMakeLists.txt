add_layer(model format)
