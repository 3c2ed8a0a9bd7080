add_layer(vk_backend vk_check vk_cut vk_tables launch)
