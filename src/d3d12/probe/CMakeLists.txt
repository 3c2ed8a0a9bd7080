add_layer(probe edit replay cpu)
embed_shaders(probe identity.hlsl)
