add_layer(vk_record vk_player launch)
