// Reads one texel each of an array, a cube, a volume and a compressed texture.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 1) uniform usampler2DArray layers;
layout(binding = 2) uniform usamplerCube cube;
layout(binding = 3) uniform usampler3D volume;
layout(binding = 4) uniform sampler2D blocks;

void main() {
  words[0] = texelFetch(layers, ivec3(3, 0, 2), 1).x;
  words[1] = textureLod(cube, vec3(0, -1, 0), 0).x;
  words[2] = texelFetch(volume, ivec3(1, 0, 3), 0).x;
  words[3] = packUnorm4x8(texelFetch(blocks, ivec2(5, 1), 0));
}
