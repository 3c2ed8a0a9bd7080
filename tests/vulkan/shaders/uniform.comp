// As add.comp, with a source of 16 uniform words.
#version 450
layout(local_size_x = 16) in;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 2) uniform Source { uvec4 source[4]; };

void main() {
  uint at = gl_GlobalInvocationID.x;
  words[at] = words[at] * 3 + source[at / 4][at % 4] + value;
}
