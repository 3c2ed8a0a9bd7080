add_layer(vk_rewrite rules vk_interpret)
