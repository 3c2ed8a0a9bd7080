add_layer(interpret shader model)
