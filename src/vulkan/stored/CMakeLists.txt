add_layer(vk_stored vk_plan store)
