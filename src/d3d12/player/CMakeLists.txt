add_layer(player timeline)
