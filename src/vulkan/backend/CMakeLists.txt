add_layer(vk_backend vk_replay vk_tables launch)
