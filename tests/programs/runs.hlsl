// Shaders for tests/system/test_debugger.py and test_run_checks.py. In each fault, a `value` of 0
// takes the way that has none.
// compile: squares cs_5_1 -Zi -Od
// compile: sum_up cs_5_1 -Zi
// compile: pick cs_5_1
// compile: spill cs_5_1
// compile: spill_group cs_5_1
// compile: collide cs_5_1
// compile: neighbour cs_5_1
// compile: forget cs_5_1
// compile: direction cs_5_1 -Zi
// compile: chase cs_5_1

cbuffer Arguments : register(b0) {
  uint value;
  uint index;
};

RWStructuredBuffer<uint> words : register(u1);
RWStructuredBuffer<uint> table_words : register(u3);
RWStructuredBuffer<uint> any_words[] : register(u0, space1);
StructuredBuffer<uint> source : register(t0);

groupshared uint shared_words[128];

[numthreads(4, 1, 1)]
void squares(uint3 id : SV_DispatchThreadID) {
  uint total = source[id.x];
  for (uint round = 0; round < id.x; ++round) {
    total += round * round + value;
  }
  words[id.x] = total;
}

// Each word is its own and its neighbour's, which comes through the group's memory.
[numthreads(4, 1, 1)]
void sum_up(uint3 id : SV_DispatchThreadID) {
  shared_words[id.x] = source[id.x];
  GroupMemoryBarrierWithGroupSync();
  uint unused = source[(id.x + 2) % 4];
  uint chosen = value == 0 ? shared_words[(id.x + 1) % 4] : unused;
  words[id.x] = chosen + shared_words[id.x];
}

[numthreads(4, 1, 1)]
void pick(uint3 id : SV_DispatchThreadID) {
  words[id.x] = any_words[NonUniformResourceIndex(id.x == 2 ? value : 0)][0];
}

[numthreads(4, 1, 1)]
void spill(uint3 id : SV_DispatchThreadID) { table_words[id.x + value] = 7; }

[numthreads(4, 1, 1)]
void spill_group(uint3 id : SV_DispatchThreadID) {
  shared_words[id.x + 124 + value] = id.x;
  GroupMemoryBarrierWithGroupSync();
  words[id.x] = shared_words[124 + value];
}

[numthreads(4, 1, 1)]
void collide(uint3 id : SV_DispatchThreadID) { words[id.x == 3 ? 3 - value : id.x] = id.x + 1; }

[numthreads(128, 1, 1)]
void neighbour(uint3 id : SV_DispatchThreadID) {
  shared_words[id.x] = 0;
  GroupMemoryBarrierWithGroupSync();
  shared_words[id.x] = id.x + 1;
  if (value == 0) GroupMemoryBarrierWithGroupSync();
  if (id.x == 127) words[0] = shared_words[0];
}

[numthreads(4, 1, 1)]
void forget(uint3 id : SV_DispatchThreadID) {
  if (id.x + value < 4) shared_words[id.x] = id.x;
  GroupMemoryBarrierWithGroupSync();
  words[id.x] = shared_words[3 - id.x];
}

[numthreads(4, 1, 1)]
void direction(uint3 id : SV_DispatchThreadID) {
  float2 offset = float2(id.x, 0);
  float2 along = normalize(offset);
  words[id.x] = asuint(value != 0 || id.x != 0 ? along.x : 1.0);
}

// Follows a list to its end, which is 0.
[numthreads(4, 1, 1)]
void chase(uint3 id : SV_DispatchThreadID) {
  uint steps = 0;
  for (uint next = id.x; next != 0; next = source[next]) ++steps;
  words[id.x] = steps;
}
