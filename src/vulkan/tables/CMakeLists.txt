add_layer(vk_tables vk_stored seal)
