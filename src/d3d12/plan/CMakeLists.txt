add_layer(plan interpret capture)
