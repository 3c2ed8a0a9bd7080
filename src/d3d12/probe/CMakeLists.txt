add_layer(probe edit replay redo)
embed_shaders(probe identity.hlsl)
