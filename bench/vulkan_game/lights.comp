// Works out the lights that bindless.frag reads.
#version 450

layout(local_size_x = 64) in;
layout(push_constant) uniform Instance { vec4 tint; };
layout(set = 2, binding = 2) writeonly buffer Lights { vec4 lit[]; };

void main() { lit[gl_GlobalInvocationID.x] = 0.5 + tint * gl_GlobalInvocationID.x / 128; }
