// Each array is indexed in another way.
cbuffer First : register(b2, space3) {
  uint4 unused;
  uint a;
  uint b;
  int c;
};
cbuffer Listed : register(b0) { uint4 listed[4]; };

RWByteAddressBuffer by_word[] : register(u5, space1);
RWByteAddressBuffer by_two[8] : register(u0, space2);
RWByteAddressBuffer by_thread[] : register(u0, space3);
RWByteAddressBuffer by_choice[] : register(u0, space4);
RWByteAddressBuffer by_loop[] : register(u0, space5);
RWByteAddressBuffer by_negative[] : register(u0, space6);
RWByteAddressBuffer by_sum[] : register(u0, space7);
RWByteAddressBuffer by_list[] : register(u0, space8);
RWStructuredBuffer<uint> by_counter[] : register(u0, space9);

struct Item {
  uint4 words[3];
};

ByteAddressBuffer at_number : register(t1, space1);
StructuredBuffer<Item> at_word : register(t2, space2);
StructuredBuffer<Item> at_thread : register(t3, space3);
RWByteAddressBuffer stored_at_word : register(u4, space10);
RWByteAddressBuffer added_at_thread : register(u4, space11);

[numthreads(1, 1, 1)]
void store(uint thread : SV_GroupID) {
  if (a != ~0u) by_word[a + 2].Store(0, by_word[NonUniformResourceIndex(thread)].Load(0));
  by_two[3].Store(0, 1);
  by_two[b].InterlockedAdd(0, 1);
  by_thread[a].Store(0, 1);
  by_thread[NonUniformResourceIndex(thread)].Store(4, 1);
  uint chosen = a;
  [branch] if (by_two[0].Load(0) > 0) chosen = by_two[0].Load(4);
  by_choice[chosen].Store(0, 1);
  [loop] for (uint i = a; i < b; ++i) by_loop[i].Store(0, 1);
  by_negative[9 - c].Store(0, 1);
  by_sum[a + b].Store(0, 1);
  by_list[listed[a].x].Store(0, 1);
  by_counter[listed[2].w].IncrementCounter();

  stored_at_word.Store(b, at_number.Load(64) + at_word[a + 1].words[thread].y +
                              at_thread[0].words[0].x + at_thread[thread].words[0].x);
  added_at_thread.Store(0, 1);
  added_at_thread.InterlockedAdd(thread, 1);
}
