add_layer(engine model inspect)
