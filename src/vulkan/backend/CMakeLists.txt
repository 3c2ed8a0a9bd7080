add_layer(vk_backend vk_cut vk_tables launch)
