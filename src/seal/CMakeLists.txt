add_layer(seal model store)
