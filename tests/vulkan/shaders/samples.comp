// Reads out a 16 by 16 multisampled image: colours, or depths if `index` is set.
#version 450
layout(local_size_x = 16, local_size_y = 4) in;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 4) uniform sampler2DMS image;

void main() {
  uvec3 at = gl_GlobalInvocationID;
  vec4 texel = texelFetch(image, ivec2(at.xy), int(at.z));
  words[(at.z * 16 + at.y) * 16 + at.x] = index != 0 ? floatBitsToUint(texel.x) : packUnorm4x8(texel);
}
