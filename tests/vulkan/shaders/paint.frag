// Writes the value to an integer target.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(location = 0) out uint colour;

void main() { colour = value; }
