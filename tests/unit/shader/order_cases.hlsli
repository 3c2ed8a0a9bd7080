// The ways in which the order of threads can reach an output, or fail to. order_flow_test.cpp has
// the answers, which are the same for every shader model.

struct Item {
  uint id;
  float2 place;
};

cbuffer Constants : register(b0) { uint limit; };
RWByteAddressBuffer tickets : register(u2);
RWStructuredBuffer<uint> first : register(u3);
RWStructuredBuffer<Item> second : register(u4);
RWByteAddressBuffer raw : register(u5);

uint take_ticket() {
  uint ticket;
  tickets.InterlockedAdd(0, 1, ticket);
  return ticket;
}

Item item(uint id) {
  Item made = {id, float2(id, limit)};
  return made;
}

// The two sums invite the compiler to share one instruction.
[numthreads(64, 1, 1)]
void by_data(uint thread : SV_GroupIndex) {
  uint2 sums = uint2(take_ticket(), thread) * limit + 3;
  first[thread] = sums.x;
  second[thread] = item(sums.y);
}

[numthreads(64, 1, 1)]
void by_address(uint thread : SV_GroupIndex) {
  uint value = first[thread];
  [branch] if (limit > 3) {
    value = first[value];
    uint ticket = take_ticket();
    [branch] if (ticket < limit) raw.Store3(4 + ticket * 12, uint3(thread, limit, 1));
  }
  if (thread == 0) raw.Store(0, limit);
  second[thread] = item(value);
}

// What `first` held is read before the order can have changed it.
[numthreads(64, 1, 1)]
void by_branch(uint thread : SV_GroupIndex) {
  uint value = first[thread];
  [branch] if (value == 0) {
    [branch] if (take_ticket() < limit) value = second[thread].id;
  }
  first[thread] = value;
}

[numthreads(64, 1, 1)]
void by_return(uint thread : SV_GroupIndex) {
  first[thread] = 1;
  if (take_ticket() >= limit) return;
  second[second.IncrementCounter()] = item(thread);
}

[numthreads(64, 1, 1)]
void by_loop(uint thread : SV_GroupIndex) {
  uint value = thread;
  [loop] for (uint left = take_ticket(); left > 0; --left) value = value * value + limit;
  first[thread] = value;
  second[thread] = item(thread);
}

// The older compiler refuses group-shared memory in other stages.
#ifndef GRAPHICS
groupshared uint shared_count;
groupshared uint shared_words[64];

[numthreads(64, 1, 1)]
void by_memory(uint thread : SV_GroupIndex) {
  uint ticket;
  if (thread == 0) shared_count = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(shared_count, 1, ticket);
  shared_words[ticket] = thread;
  GroupMemoryBarrierWithGroupSync();
  first[thread] = shared_words[thread];
  tickets.Store(thread * 4, shared_count);
  DeviceMemoryBarrierWithGroupSync();
  second[thread] = item(first[limit]);
}
#endif

[numthreads(64, 1, 1)]
void by_exchange(uint thread : SV_GroupIndex) {
  uint unused;
  InterlockedExchange(first[0], thread, unused);
  raw.InterlockedCompareStore(0, 0, thread);
  tickets.InterlockedMax(0, thread, unused);
}

[numthreads(64, 1, 1)]
void by_append(uint thread : SV_GroupIndex) {
  second[second.IncrementCounter()] = item(first[thread]);
}

void by_colour(out uint plain : SV_Target0, out uint ordered : SV_Target1) {
  plain = limit;
  ordered = take_ticket();
}

uint by_discard() : SV_Target {
  first[0] = limit;
  if (take_ticket() > limit) discard;
  second[0] = item(1);
  return limit;
}

float4 by_vertex() : SV_Position { return take_ticket(); }
