// Corners in texels of a 16 by 16 target, and a value for each instance.
#version 450
layout(location = 0) in uvec2 corner;
layout(location = 1) in uint instance_value;
layout(location = 0) flat out uint passed;

void main() {
  gl_Position = vec4(vec2(corner) / 8 - 1, 0, 1);
  passed = instance_value;
}
