add_layer(shader api)
