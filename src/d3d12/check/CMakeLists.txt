add_layer(check stored)
