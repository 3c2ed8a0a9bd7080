add_layer(selection rules store)
