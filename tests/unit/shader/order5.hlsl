// The compute cases for shader model 5.
// compile: by_data cs_5_0 -Qstrip_reflect
// compile: by_address cs_5_0 -Qstrip_reflect
// compile: by_branch cs_5_0 -Qstrip_reflect
// compile: by_return cs_5_0 -Qstrip_reflect
// compile: by_loop cs_5_0 -Qstrip_reflect
// compile: by_memory cs_5_0 -Qstrip_reflect
// compile: by_exchange cs_5_0 -Qstrip_reflect
// compile: by_append cs_5_0 -Qstrip_reflect

#include "order_cases.hlsli"
