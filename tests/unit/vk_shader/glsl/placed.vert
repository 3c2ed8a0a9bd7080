#version 460
layout(location = 0) in vec4 tint;
layout(location = 2) in mat2 turn;
layout(location = 5) in vec2 place;
layout(location = 7) in vec2 never_named;
layout(location = 0) out vec4 colour;
void main() {
  colour = tint;
  gl_Position = vec4(turn * place, 0, 1);
}
