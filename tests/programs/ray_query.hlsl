// Inline ray tracing.
// compile: look cs_6_5
#include "rays.hlsli"

[numthreads(4, 1, 1)]
void look(uint3 id : SV_DispatchThreadID) {
  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
  query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray_through(id.x));
  query.Proceed();
  words[id.x] = query.CommittedStatus() == COMMITTED_TRIANGLE_HIT
                    ? describe_hit(query.CommittedInstanceID(), query.CommittedRayT())
                    : 99;
}
