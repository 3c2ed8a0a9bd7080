add_layer(record live player rewrite)
