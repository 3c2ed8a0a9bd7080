add_layer(replay player stored engine)
