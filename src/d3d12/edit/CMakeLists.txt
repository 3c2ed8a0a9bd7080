add_layer(edit rewrite selection stored)
