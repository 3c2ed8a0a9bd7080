// The compute cases for shader model 6.
// compile: by_data cs_6_0 -Qstrip_reflect
// compile: by_address cs_6_0 -Qstrip_reflect
// compile: by_branch cs_6_0 -Qstrip_reflect
// compile: by_return cs_6_0 -Qstrip_reflect
// compile: by_loop cs_6_0 -Qstrip_reflect
// compile: by_memory cs_6_0 -Qstrip_reflect
// compile: by_exchange cs_6_0 -Qstrip_reflect
// compile: by_append cs_6_0 -Qstrip_reflect

#include "order_cases.hlsli"
