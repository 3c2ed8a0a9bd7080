// As cover.vert, and passes on the number of its command.
#version 460
layout(location = 0) flat out uint passed;

void main() {
  gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, 0, 1);
  passed = 40 + gl_DrawID;
}
