add_layer(player timeline)
embed_shaders(player multisample.hlsl)
