// Adds the value to a texture's texel.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 4) uniform usampler2D image;
layout(location = 0) out uint colour;

void main() { colour = texelFetch(image, ivec2(gl_FragCoord.xy), 0).x + value; }
