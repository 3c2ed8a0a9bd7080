#version 460
layout(vertices = 3) out;
layout(location = 3) in vec2 uv[];
layout(location = 0) out vec2 doubled[];
layout(location = 1) patch out vec2 sum;
void main() {
  doubled[gl_InvocationID] = uv[gl_InvocationID] * 2;
  gl_TessLevelOuter[gl_InvocationID] = 1;
  barrier();
  if (gl_InvocationID == 0) {
    gl_TessLevelInner[0] = 1;
    sum = doubled[1] + doubled[2] + gl_PatchVerticesIn;
  }
}
