add_layer(inspect model store)
