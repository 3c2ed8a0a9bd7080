add_layer(record player)
