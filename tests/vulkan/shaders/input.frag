// Adds the value to what an earlier subpass left.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(input_attachment_index = 0, binding = 5) uniform usubpassInput earlier;
layout(location = 0) out uint colour;

void main() { colour = subpassLoad(earlier).x + value; }
