// Two graphs of two nodes. Only `weigh` uses local root arguments, which are in space 2.
// compile: library lib_6_8

RWStructuredBuffer<uint> words : register(u1);
cbuffer Local : register(b0, space2) { uint local_constant; };
StructuredBuffer<uint> local_source : register(t0, space2);
RWStructuredBuffer<uint> local_marks : register(u0, space2);

struct Item {
  uint slot;
  uint value;
};

// Passes the value on for its slot and for the next.
[Shader("node")]
[NodeLaunch("broadcasting")]
[NodeIsProgramEntry]
[NodeDispatchGrid(1, 1, 1)]
[NumThreads(2, 1, 1)]
void spread(uint thread : SV_GroupIndex, DispatchNodeInputRecord<Item> input,
            [MaxRecords(2)] NodeOutput<Item> last) {
  ThreadNodeOutputRecords<Item> output = last.GetThreadNodeOutputRecords(1);
  output.Get().slot = input.Get().slot + thread;
  output.Get().value = input.Get().value;
  output.OutputComplete();
}

[Shader("node")]
[NodeID("last")]
[NodeLaunch("thread")]
void sum(ThreadNodeInputRecord<Item> input) {
  InterlockedAdd(words[input.Get().slot], input.Get().value);
}

[Shader("node")]
[NodeID("last")]
[NodeLaunch("thread")]
[NodeLocalRootArgumentsTableIndex(1)]
void weigh(ThreadNodeInputRecord<Item> input) {
  InterlockedAdd(words[input.Get().slot], input.Get().value * local_constant + local_source[0]);
  InterlockedAdd(local_marks[0], 1);
}
