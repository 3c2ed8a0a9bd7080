#version 450
// Writes one sample of each texel from a buffer.
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Shape { uint width, height, texel_words, one_sample, bit; };
layout(location = 0) out uvec4 colour;

void main() {
  uint texel = (one_sample * height + uint(gl_FragCoord.y)) * width + uint(gl_FragCoord.x);
  gl_SampleMask[0] = 1 << one_sample;
  colour = uvec4(0);
  for (uint word = 0; word < texel_words; ++word) colour[word] = words[texel * texel_words + word];
}
