add_layer(check recording inspect)
