// compile: store cs_6_6 -Qstrip_reflect
#include "index_cases.hlsli"
