// A shader whose bindings shader_info_test.cpp knows.
// compile: spaces cs_5_1

cbuffer Constants : register(b3) { uint slot; };
RWBuffer<uint> inputs : register(u4, space7);
RWStructuredBuffer<uint> outputs : register(u1, space2);

[numthreads(1, 1, 1)]
void spaces() {
  outputs[slot] = inputs[slot];
}
