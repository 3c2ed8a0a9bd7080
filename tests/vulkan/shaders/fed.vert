// Writes its number and its place to transform feedback, with a gap between them.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(xfb_buffer = 0, xfb_stride = 16) out;
layout(location = 0, xfb_offset = 0) flat out uint passed;
layout(location = 1, xfb_offset = 8) flat out uvec2 pair;

void main() {
  gl_Position = vec4(0, 0, 0, 1);
  passed = value;
  pair = uvec2(gl_VertexIndex, gl_InstanceIndex);
}
