add_layer(replay player stored launch)
