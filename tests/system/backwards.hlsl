// The sample's simulation, with its threads in the opposite order.
// compile: backwards cs_5_0

// Its entry point becomes a plain function, which has no use for a size of group.
#pragma warning(disable : 3554)
#include "../../samples/particles/shaders/simulate.hlsl"

[numthreads(64, 1, 1)]
void backwards(uint3 thread : SV_DispatchThreadID) { cs(uint3(capacity - 1 - thread.x, 0, 0)); }
