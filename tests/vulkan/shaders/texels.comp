// As add.comp, through texel buffers.
#version 450
layout(local_size_x = 16) in;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 6) uniform usamplerBuffer source;
layout(binding = 7, r32ui) uniform uimageBuffer words;

void main() {
  int at = int(gl_GlobalInvocationID.x);
  imageStore(words, at, imageLoad(words, at) * 3 + texelFetch(source, at) + value);
}
