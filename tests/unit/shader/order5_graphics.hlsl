// The graphics cases for shader model 5.
// compile: by_colour ps_5_0 -Qstrip_reflect
// compile: by_discard ps_5_0 -Qstrip_reflect
// compile: by_vertex vs_5_0 -Qstrip_reflect

#define GRAPHICS
#include "order_cases.hlsli"
