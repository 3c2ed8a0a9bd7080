// What only DXIL has, with inputs that the compiler cannot know. No result depends on a wave's size.
// compile: cs cs_6_6

cbuffer Arguments : register(b0) { uint value; };

RWStructuredBuffer<uint> words : register(u1);
StructuredBuffer<uint> source : register(t0);

[numthreads(4, 1, 1)]
void cs(uint3 id : SV_DispatchThreadID) {
  uint given = source[id.x];
  uint at = id.x * 12;
  words[at++] = WaveActiveSum(given) + WavePrefixProduct(given);
  words[at++] = WaveActiveBallot(given > 15).x + WaveReadLaneAt(given, 2);
  words[at++] = WaveMatch(given / 20).x + QuadReadAcrossDiagonal(given);
  uint64_t wide = (uint64_t)given * 0x123456789ab;
  words[at++] = (uint)(wide >> 29) + firstbithigh(wide);
  words[at++] = 1000000 / given;
  words[at++] = (min16uint)given * (min16uint)300;
  words[at++] = f32tof16(given * 0.25) + f16tof32(given << 9);
  words[at++] = dot4add_u8packed(given * 0x01020304, 0x05060708, given);
  words[at++] = pack_clamp_u8(int4(given, given * 9, -(int)given, 7));
  float table[4] = {atan(given), sinh(given / 40.0), log2(given), pow(given, 1.5)};
  words[at++] = asuint(table[(id.x + value) % 4]);
  switch (given / 10) {
    case 1: words[at] = reversebits(given); break;
    case 3: words[at] = countbits(given); break;
    default: words[at] = msad4(given, uint2(0x10203040, 0x50), 0).y;
  }
  InterlockedMax(words[11], given);
}
