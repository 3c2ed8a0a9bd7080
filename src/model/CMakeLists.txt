add_layer(model format ir)
