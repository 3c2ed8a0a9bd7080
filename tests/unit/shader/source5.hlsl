// compile: lit ps_5_0 -Zi

#include "source_cases.hlsli"
