add_layer(vk_cut vk_edit vk_replay)
