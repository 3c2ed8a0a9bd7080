add_layer(rules model store)
