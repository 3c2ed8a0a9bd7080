add_layer(replay player recording inspect)
