// Each model names its resources in another way. Every entry only reads u0 and only counts with u1.
// compile: by_place cs_6_0 -Qstrip_reflect
// compile: by_register cs_6_8 -Qstrip_reflect
// compile: with_debug cs_6_2 -Od -Zi -Qembed_debug -Qstrip_reflect
// compile: reads_heap cs_6_6 -Qstrip_reflect -DHEAP
// compile: writes_heap cs_6_6 -Qstrip_reflect -DHEAP
// compile: library3 lib_6_3 -Qstrip_reflect -DLIBRARY
// compile: library8 lib_6_8 -Qstrip_reflect -DLIBRARY

RWStructuredBuffer<uint> source : register(u0);
RWStructuredBuffer<uint> counted : register(u1);
RWTexture2D<uint> images[4] : register(u2, space1);
RWByteAddressBuffer sources[] : register(u0, space2);

void work(uint at) {
  counted.IncrementCounter();
  images[at][uint2(0, 0)] = source[at] + sources[at].Load(0);
}

#if defined(LIBRARY)
RWByteAddressBuffer handed_on : register(u7);

[noinline] static void elsewhere(RWByteAddressBuffer words) { words.Store(0, 1); }

[shader("raygeneration")]
void rays() {
  work(DispatchRaysIndex().x);
  elsewhere(handed_on);
}
#elif defined(HEAP)
[numthreads(1, 1, 1)]
void reads_heap(uint at : SV_GroupIndex) {
  RWByteAddressBuffer words = ResourceDescriptorHeap[at];
  work(words.Load(0));
}

[numthreads(1, 1, 1)]
void writes_heap(uint at : SV_GroupIndex) {
  RWByteAddressBuffer words = ResourceDescriptorHeap[at];
  ByteAddressBuffer later = ResourceDescriptorHeap[at + 1];
  words.Store2(counted.IncrementCounter() * 8, at);
  work(later.Load(0));
}
#else
[numthreads(1, 1, 1)]
void by_place(uint at : SV_GroupIndex) { work(at); }

[numthreads(1, 1, 1)]
void by_register(uint at : SV_GroupIndex) { work(at); }

[numthreads(1, 1, 1)]
void with_debug(uint at : SV_GroupIndex) { work(at); }
#endif
