add_layer(player plan)
embed_shaders(player indirect_trial.hlsl multisample.hlsl sift.hlsl)
