// Writes the value to a target, a buffer and a storage image.
#version 450
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 3, r32ui) writeonly uniform uimage2D image;
layout(location = 0) out uint colour;

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  words[at.y * 16 + at.x] = value;
  imageStore(image, at, uvec4(value));
  colour = value;
}
