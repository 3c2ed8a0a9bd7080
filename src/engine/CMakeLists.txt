add_layer(engine inspect launch live)
