// What the ray tracing shaders share. Ray N goes along z through the middle of cell N, the unit
// square at x = 2 N.
RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<uint> words : register(u1);

struct Payload {
  uint value;
};

RayDesc ray_through(uint cell) {
  const RayDesc ray = {float3(2.0 * cell + 0.5, 0.5, 0.0), 0.0, float3(0.0, 0.0, 1.0), 100.0};
  return ray;
}

uint trace(RaytracingAccelerationStructure top, uint cell) {
  Payload payload = {0};
  TraceRay(top, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray_through(cell), payload);
  return payload.value;
}

// The instance in hundreds, and the distance.
uint describe_hit(uint instance, float distance) { return instance * 100 + uint(distance + 0.5); }
