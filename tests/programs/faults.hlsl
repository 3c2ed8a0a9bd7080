// The shader whose snapshots tests/system/test_faults.py takes.
// compile: accumulate cs_5_1

cbuffer Arguments : register(b0) { uint value; };
cbuffer Constants : register(b1) { uint constant; };

RWStructuredBuffer<uint> words : register(u1);
RWTexture2D<uint> image : register(u2);
RWTexture2D<uint> counts : register(u0, space1);

[numthreads(4, 4, 1)]
void accumulate(uint3 id : SV_DispatchThreadID) {
  InterlockedAdd(counts[id.xy], value);
  if (id.z != 0) return;
  image[id.xy] = value + constant;
  if (id.y == 0) words[id.x] += value;
}
