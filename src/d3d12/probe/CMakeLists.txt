add_layer(probe edit replay)
embed_shaders(probe identity.hlsl)
