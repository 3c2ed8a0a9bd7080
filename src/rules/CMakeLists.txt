add_layer(rules model)
