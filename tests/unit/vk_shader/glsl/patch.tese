#version 460
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in vec2 doubled[];
layout(location = 1) patch in vec2 sum;
void main() {
  gl_Position = vec4(mat3x2(doubled[0], doubled[1], doubled[2]) * gl_TessCoord, sum);
}
