add_layer(tables stored seal)
