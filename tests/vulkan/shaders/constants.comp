// Writes a sum of push and specialisation constants. The group's size is one too.
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint factor = 1;
layout(constant_id = 7) const bool counts = false;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 0) buffer Words { uint words[]; };

void main() {
  uint at = gl_GlobalInvocationID.x;
  words[at] = value * factor + index + (counts ? at : 0);
}
