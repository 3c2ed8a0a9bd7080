// Four threads add to each texel of a 16 by 16 image. Their order does not show.
#version 450
layout(local_size_x = 16, local_size_y = 4) in;
layout(constant_id = 0) const uint factor = 1;
layout(push_constant) uniform Arguments { uint value; uint index; float depth; };
layout(binding = 3, r32ui) uniform uimage2D image;

void main() {
  uvec3 at = gl_GlobalInvocationID;
  imageAtomicAdd(image, ivec2(at.xy), value * factor + at.x + at.z);
}
