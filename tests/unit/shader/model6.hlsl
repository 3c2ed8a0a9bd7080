// One of three images is changed atomically. The two models name a resource in different ways.
// compile: by_place cs_6_0
// compile: by_register cs_6_6

RWTexture2D<uint> plain : register(u0);
RWTexture2D<uint> counts : register(u2, space1);
RWTexture2D<uint> other : register(u3, space1);

void work(uint2 at) {
  plain[at] = 1;
  InterlockedAdd(counts[at], 1);
  other[at] = 2;
}

[numthreads(1, 1, 1)]
void by_place(uint3 id : SV_DispatchThreadID) { work(id.xy); }

[numthreads(1, 1, 1)]
void by_register(uint3 id : SV_DispatchThreadID) { work(id.xy); }
