add_layer(vk_edit rules vk_stored)
