add_layer(format base)
