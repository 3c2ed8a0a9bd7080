// compile: lit ps_6_0 -Zi -Qembed_debug

#include "source_cases.hlsli"
