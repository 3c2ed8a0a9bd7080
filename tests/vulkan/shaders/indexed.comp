// Each thread adds the value to its word of the buffer that the source names for it.
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 16) in;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 1) readonly buffer Source { uint source[]; };
layout(binding = 2) buffer Words { uint words[]; } buffers[];

void main() {
  uint at = gl_GlobalInvocationID.x;
  buffers[nonuniformEXT(source[at])].words[at] += value;
}
