add_layer(vk_player vk_plan)
embed_glsl(vk_player cover.vert read_floats.comp read_words.comp write_colour.frag write_depth.frag
           write_stencil.frag)
