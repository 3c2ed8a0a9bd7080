// compile: store cs_5_1 -Qstrip_reflect
#include "index_cases.hlsli"
