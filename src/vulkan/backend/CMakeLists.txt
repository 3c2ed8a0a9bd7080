add_layer(vk_backend vk_check vk_cut vk_soft vk_tables launch)
