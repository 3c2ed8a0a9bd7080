add_layer(vk_check vk_stored)
