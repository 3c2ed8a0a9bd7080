// Ray tracing shaders with local root arguments, which are in space 2.
// compile: library lib_6_3
#include "rays.hlsli"

cbuffer Local : register(b0, space2) { uint local_constant; };
StructuredBuffer<uint> local_source : register(t0, space2);
RWStructuredBuffer<uint> local_marks : register(u0, space2);

[shader("raygeneration")]
void cast() {
  Payload payload = {trace(scene, DispatchRaysIndex().x)};
  CallShader(0, payload);
  words[DispatchRaysIndex().x] = payload.value;
}

[shader("miss")]
void missed(inout Payload payload) { payload.value = local_constant; }

[shader("closesthit")]
void on_triangle(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.value = local_constant + local_source[0];
  local_marks[0] = describe_hit(InstanceID(), RayTCurrent());
}

[shader("callable")]
void scale(inout Payload payload) { payload.value *= local_constant; }
