// Samples a 16 by 16 texture into the words, `value` texels further right.
#version 450
layout(local_size_x = 16, local_size_y = 4) in;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 4) uniform usampler2D image;

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  words[at.y * 16 + at.x] = textureLod(image, (vec2(at.x + value, at.y) + 0.5) / 16, 0).x;
}
