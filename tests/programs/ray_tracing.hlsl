// Ray tracing shaders with no local root arguments.
// compile: library lib_6_3
#include "rays.hlsli"

RaytracingAccelerationStructure scene_in_table : register(t1);

struct BoxHit {
  float unused;
};

[shader("raygeneration")]
void cast() { words[DispatchRaysIndex().x] = trace(scene, DispatchRaysIndex().x); }

[shader("raygeneration")]
void cast_by_table() {
  words[DispatchRaysIndex().x] = trace(scene_in_table, DispatchRaysIndex().x);
}

[shader("miss")]
void missed(inout Payload payload) { payload.value = 99; }

[shader("closesthit")]
void on_triangle(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.value = describe_hit(InstanceID(), RayTCurrent());
}

[shader("closesthit")]
void on_triangle_marked(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.value = 5000 + describe_hit(InstanceID(), RayTCurrent());
}

// A driver may also call it for a ray that passes by the box.
[shader("intersection")]
void through_box() {
  const BoxHit hit = {0.0};
  if (abs(ObjectRayOrigin().x - 0.5) < 0.5) ReportHit(7.0, 0, hit);
}

[shader("closesthit")]
void on_box(inout Payload payload, BoxHit hit) {
  payload.value = 1000 + describe_hit(InstanceID(), RayTCurrent());
}
