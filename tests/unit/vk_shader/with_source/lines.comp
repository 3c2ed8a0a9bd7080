#version 460
layout(binding = 0) buffer Results { float result; };
layout(constant_id = 0) const bool kDoubles = false;
void main() {
  vec2 pair = vec2(result, 2);
  if (kDoubles) pair *= 2;
  result = pair.x - pair.y;
}
