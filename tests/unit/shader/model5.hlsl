// Shaders whose atomics shader_info_test.cpp knows.
// compile: ignored_atomic cs_5_0
// compile: used_atomic cs_5_0
// compile: used_shared_atomic cs_5_0

cbuffer Constants : register(b3) { uint slot; };
RWBuffer<uint> totals : register(u0);
groupshared uint shared_total;

[numthreads(64, 1, 1)]
void ignored_atomic(uint thread : SV_GroupIndex) {
  uint before;
  InterlockedAdd(totals[0], 1, before);
  totals[thread + 1] = thread * slot;
}

[numthreads(64, 1, 1)]
void used_atomic(uint thread : SV_GroupIndex) {
  uint before;
  InterlockedAdd(totals[0], 1, before);
  totals[before + 1] = thread;
}

[numthreads(64, 1, 1)]
void used_shared_atomic(uint thread : SV_GroupIndex) {
  uint before;
  if (thread == 0) shared_total = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(shared_total, 1, before);
  totals[thread] = before;
}
