// Writes the value to the fourth buffer of an array.
#version 450
layout(local_size_x = 16) in;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 0) buffer Words { uint words[]; } buffers[4];

void main() { buffers[3].words[gl_GlobalInvocationID.x] = value; }
