add_layer(soft probe)
