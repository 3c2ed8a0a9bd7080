// Gives transform feedback the value plus the vertex's number.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uint streamed;

void main() {
  streamed = value + gl_VertexIndex;
  gl_Position = vec4(0, 0, 0, 1);
}
