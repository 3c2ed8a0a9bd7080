add_layer(check stored inspect)
