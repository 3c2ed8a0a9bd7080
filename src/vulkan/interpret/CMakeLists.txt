add_layer(vk_interpret vk_api vk_shader model)
