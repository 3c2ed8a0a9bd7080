// compile: keep_constant cs_5_0

cbuffer Constants : register(b0) { uint value; };
RWStructuredBuffer<uint> output : register(u0);

[numthreads(1, 1, 1)] void keep_constant() { output[0] = value; }
