#version 460
// With vertices 10 to 12, one triangle that covers the target, at a w of 2.
layout(location = 3) out vec2 uv;
layout(location = 3, component = 2) out float depth;
layout(location = 4) flat out int instance;
layout(constant_id = 0) const float kRightEdge = 1;
out float gl_ClipDistance[6];
void main() {
  const int corner = gl_VertexIndex - 10;
  uv = vec2(corner & 1, corner >> 1) * 2;
  depth = 9;
  for (int i = 0; i < 6; ++i) gl_ClipDistance[i] = i == 5 ? kRightEdge - uv.x : 1;
  instance = gl_InstanceIndex;
  gl_Position = vec4(uv * 2 - 1, 0.25, 1) * 2;
}
