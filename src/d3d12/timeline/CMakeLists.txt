add_layer(timeline shader)
