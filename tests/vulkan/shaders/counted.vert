// Corners in texels of a 16 by 16 target. Each vertex hands on its own number, with its draw's.
// The index is both the weight of that and the size of a point.
#version 460
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(location = 0) in uvec2 corner;
layout(location = 0) flat out uint passed;

void main() {
  gl_Position = vec4(vec2(corner) / 8 - 1, depth, 1);
  gl_PointSize = index;
  passed = value + gl_VertexIndex + index * gl_DrawID;
}
