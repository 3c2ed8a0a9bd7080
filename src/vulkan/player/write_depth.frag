#version 450
// Writes one sample of each depth from a buffer.
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Shape { uint width, height, texel_words, one_sample, bit; };

void main() {
  uint texel = (one_sample * height + uint(gl_FragCoord.y)) * width + uint(gl_FragCoord.x);
  gl_SampleMask[0] = 1 << one_sample;
  gl_FragDepth = uintBitsToFloat(words[texel]);
}
