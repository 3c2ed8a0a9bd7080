// Folds the source and the value into the words, so that the order of calls shows.
#version 450
layout(local_size_x = 16) in;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 1) readonly buffer Source { uint source[]; };

void main() {
  uint at = gl_GlobalInvocationID.x;
  words[at] = words[at] * 3 + source[at] + value;
}
