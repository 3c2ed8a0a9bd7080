add_layer(intercept record)
