// One triangle over the whole viewport, clockwise.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };

void main() { gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, depth, 1); }
