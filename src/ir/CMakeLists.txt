add_layer(ir base)
