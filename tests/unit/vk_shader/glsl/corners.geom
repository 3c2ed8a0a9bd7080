#version 460
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 3) out;
void main() {
  for (int i = 0; i < 3; ++i) {
    gl_Position = gl_in[i].gl_Position + vec4(0, 0, 0, 100 * gl_InvocationID);
    EmitVertex();
  }
}
