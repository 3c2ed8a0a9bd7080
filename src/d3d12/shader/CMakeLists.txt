add_layer(shader api ir)
