// Writes three members of a uniform block, and a fixed alpha.
#version 450
layout(binding = 2) uniform Block { float red; float green; float blue; };
layout(location = 0) out vec4 colour;

void main() { colour = vec4(red, green, blue, 0.2); }
