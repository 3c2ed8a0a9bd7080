add_layer(vk_soft vk_replay redo)
