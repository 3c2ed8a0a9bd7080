// Writes the value to one target, and the index to another.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(location = 0) out uint first;
layout(location = 1) out uint second;

void main() {
  first = value;
  second = index;
}
