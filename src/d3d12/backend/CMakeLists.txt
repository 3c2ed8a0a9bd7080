add_layer(backend check soft tables)
