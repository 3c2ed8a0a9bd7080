add_layer(vk_edit selection vk_rewrite vk_stored)
