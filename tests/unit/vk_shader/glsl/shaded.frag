#version 460
layout(location = 3, component = 1) in vec2 v_and_depth;
layout(location = 4) flat in int instance;
layout(binding = 0, input_attachment_index = 0) uniform subpassInput before;
layout(location = 0) out vec4 colours[2];
void main() {
  colours[0] = gl_FragCoord;
  colours[instance - 6] = vec4(v_and_depth, dFdy(v_and_depth.x), subpassLoad(before).x);
  colours[1].y += 1;
  if (gl_FragCoord.x > 3) discard;
}
