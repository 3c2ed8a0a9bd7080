add_layer(replay player stored seal launch)
