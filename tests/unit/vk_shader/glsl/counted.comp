#version 460
layout(constant_id = 0) const bool kKeepsPlace = false;
layout(binding = 0) buffer Results { uint count; uint places[]; };
void main() {
  const uint place = atomicAdd(count, 1);
  places[gl_GlobalInvocationID.x] = kKeepsPlace ? place : 7;
}
