add_layer(vk_record launch live vk_player vk_rewrite)
