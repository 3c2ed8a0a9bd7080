add_layer(live rules)
