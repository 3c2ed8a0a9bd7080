// The shaders of model6.cpp.
// compile: add_to_slot cs_6_6
// compile: add_to_any_slot cs_6_6
// compile: add_from_slot cs_6_6

cbuffer Arguments : register(b0) {
  uint value;
  uint slot;
};

[RootSignature("RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED), RootConstants(num32BitConstants=2, b0)")]
[numthreads(4, 1, 1)]
void add_to_slot(uint3 id : SV_DispatchThreadID) {
  RWStructuredBuffer<uint> words = ResourceDescriptorHeap[slot];
  words[id.x] += value;
}

[RootSignature("RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED), RootConstants(num32BitConstants=2, b0)")]
[numthreads(4, 1, 1)]
void add_to_any_slot(uint3 id : SV_DispatchThreadID) {
  RWStructuredBuffer<uint> words = ResourceDescriptorHeap[slot + id.y];
  words[id.x] += value;
}

RWStructuredBuffer<uint> sums : register(u1);

[RootSignature("RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED), RootConstants(num32BitConstants=2, b0), UAV(u1)")]
[numthreads(4, 1, 1)]
void add_from_slot(uint3 id : SV_DispatchThreadID) {
  RWStructuredBuffer<uint> words = ResourceDescriptorHeap[slot];
  sums[id.x] += value + words[id.x];
}
