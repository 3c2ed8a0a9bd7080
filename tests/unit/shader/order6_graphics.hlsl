// The graphics cases for shader model 6.
// compile: by_colour ps_6_0 -Qstrip_reflect
// compile: by_discard ps_6_0 -Qstrip_reflect
// compile: by_vertex vs_6_0 -Qstrip_reflect

#define GRAPHICS
#include "order_cases.hlsli"
