add_layer(store format dep::sqlite dep::zstd)
