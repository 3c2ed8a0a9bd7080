// compile: store cs_6_0 -Qstrip_reflect
#include "index_cases.hlsli"
