add_layer(replay player store)
