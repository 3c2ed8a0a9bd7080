#version 460
layout(binding = 0) buffer Results { float result; };
void main() {
  result += 1;
  result -= 2;
}
