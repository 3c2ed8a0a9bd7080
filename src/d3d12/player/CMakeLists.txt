add_layer(player plan)
embed_shaders(player multisample.hlsl sift.hlsl)
