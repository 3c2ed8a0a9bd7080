// Writes the value's bytes to a normalised target.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(location = 0) out vec4 colour;

void main() { colour = unpackUnorm4x8(value); }
