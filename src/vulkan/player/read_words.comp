#version 450
// Puts each sample of a multisampled image into a buffer, sample by sample and row by row.
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Words { uint words[]; };
layout(binding = 1) uniform utexture2DMS image;
layout(push_constant) uniform Shape { uint width, height, texel_words; };

void main() {
  uvec3 at = gl_GlobalInvocationID;
  if (at.x >= width || at.y >= height) return;
  uvec4 texel = texelFetch(image, ivec2(at.xy), int(at.z));
  uint first = ((at.z * height + at.y) * width + at.x) * texel_words;
  for (uint word = 0; word < texel_words; ++word) words[first + word] = texel[word];
}
