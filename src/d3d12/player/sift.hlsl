// Marks each grain in which two buffers differ. It leaves them equal, so that bytes which no later
// copy fills, as between the rows of an image, never count as a change.
// compile: compare cs_5_0

cbuffer Constants : register(b0) {
  uint grains;
  uint marks;  // Where they start in `before`: a word for each grain.
  uint mark;   // No earlier comparison has left this one.
};

ByteAddressBuffer after : register(t1);
RWByteAddressBuffer before : register(u0);

// Those that sieve.cpp uses.
static const uint kGrain = 4096;
static const uint kGroupsInRow = 1024;

[numthreads(64, 1, 1)]
void compare(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint grain = group.y * kGroupsInRow + group.x;
  // The mark behind the last grain shows that the shader ran.
  bool differs = grain == grains;
  if (grain < grains) {
    [unroll] for (uint row = 0; row < kGrain; row += 64 * 16) {
      const uint at = grain * kGrain + row + thread * 16;
      const uint4 words = after.Load4(at);
      if (any(words != before.Load4(at))) {
        before.Store4(at, words);
        differs = true;
      }
    }
  }
  if (differs) before.Store(marks + grain * 4, mark);
}
