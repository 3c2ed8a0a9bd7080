// The same shader as DXIL, which needs a vertex shader of its own kind.
// compile: ps ps_6_0 -Zi -Qembed_debug
// compile: vs vs_6_0

#include "shade.hlsl"

float4 vs(uint id : SV_VertexID) : SV_Position {
  return float4(id == 1 ? 3.0 : -1.0, id == 2 ? -3.0 : 1.0, 0.0, 1.0);
}
