add_layer(vk_plan vk_interpret capture)
