add_layer(vk_backend vk_soft vk_tables launch)
