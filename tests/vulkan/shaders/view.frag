// Writes the value plus the number of its view.
#version 450
#extension GL_EXT_multiview : require
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(location = 0) out uint colour;

void main() { colour = value + gl_ViewIndex; }
