// The same shaders as DXIL.
// compile: squares cs_6_0 -Zi -Qembed_debug -Od
// compile: sum_up cs_6_0 -Zi -Qembed_debug
// compile: pick cs_6_0
// compile: spill cs_6_0
// compile: spill_group cs_6_0
// compile: collide cs_6_0
// compile: neighbour cs_6_0
// compile: forget cs_6_0
// compile: direction cs_6_0 -Zi -Qembed_debug
// compile: chase cs_6_0

#include "runs.hlsl"
