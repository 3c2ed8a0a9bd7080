#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; uint value; };
layout(push_constant) uniform Push { Node first; uint steps; };
layout(binding = 0) buffer Results { uint results[]; };
void main() {
  Node node = first;
  for (uint i = 0; i < steps; ++i) {
    results[i] = node.value;
    node = node.next;
  }
  node.value = 99;
}
