add_layer(report engine)
