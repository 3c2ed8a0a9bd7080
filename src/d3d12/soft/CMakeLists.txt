add_layer(soft probe watch)
