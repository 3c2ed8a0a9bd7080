// Moves one sample of every texel between a multisampled texture and rows in a buffer.
// compile: pack_integers cs_5_0
// compile: pack_floats cs_5_0
// compile: cover vs_5_0
// compile: draw_integers ps_5_0
// compile: draw_floats ps_5_0
// compile: draw_depth ps_5_0
// compile: draw_stencil_bit ps_5_0
// compile: guess_depth24 ps_5_0

// SampleConstants in multisample_pipelines.h.
cbuffer Constants : register(b0) {
  uint4 widths;
  uint4 shifts;
  uint encoding;
  uint texel_bytes;
  uint row_pitch;
  uint width;
  uint sample_index;
  int argument;  // Which stencil bit to draw, or how far from the estimate to guess.
};

// SampleEncoding in multisample_format.h.
static const uint kUnorm = 1;
static const uint kSmallFloat = 2;
static const uint kUnorm24 = 4;

static const float kTwoTo24 = 16777216.0;

Texture2DMS<uint4> integer_twin : register(t0);
Texture2DMS<float4> float_twin : register(t0);
ByteAddressBuffer source_rows : register(t1);
RWByteAddressBuffer packed_rows : register(u0);

uint4 largest_values() { return widths == 32 ? 0xffffffff : (1u << widths) - 1; }

// An 11-bit or 10-bit float is a half without its sign and last bits.
uint4 bits_short_of_half() { return 15 - widths; }

uint4 encode(float4 value) {
  uint4 bits = asuint(value);
  if (encoding == kUnorm) return uint4(value * largest_values() + 0.5);
  if (encoding != kSmallFloat) return bits;
  // f32tof16 may drop a NaN's payload.
  uint4 halves = (bits & 0x7f800000) == 0x7f800000 ? 0x7c00 | ((bits >> 13) & 0x3ff)
                                                    : f32tof16(value);
  return (halves >> bits_short_of_half()) & largest_values();
}

// The float nearest to value / (2^24 - 1), which a GPU's division may miss.
float from_unorm24(uint value) {
  return value == 0 ? 0.0 : asfloat(asuint(value * (1.0 / kTwoTo24)) + 1);
}

// Rounds depth * (2^24 - 1) with no step that loses a bit.
int to_unorm24(float depth) {
  float scaled = depth * kTwoTo24;
  float rest = frac(scaled) - depth;
  return int(scaled) + (rest >= 0.5 ? 1 : 0) - (rest < -0.5 ? 1 : 0);
}

float4 decode(uint4 bits) {
  if (encoding == kUnorm) return bits / float4(max(largest_values(), 1));
  if (encoding == kSmallFloat) return f16tof32(bits << bits_short_of_half());
  if (encoding == kUnorm24) return from_unorm24(bits.x);
  return asfloat(bits);
}

// The part of a texel that falls in a row's 32-bit word.
uint part_in_word(uint4 channels, uint x, uint word) {
  uint4 starts = x * texel_bytes * 8 + shifts;
  uint4 parts = starts / 32 == word ? (channels & largest_values()) << (starts % 32) : 0;
  return parts.x | parts.y | parts.z | parts.w;
}

// Each thread makes one word: a part of a large texel, or several small ones.
#define PACK_WORD(load)                                              \
  if (word.x * 4 >= row_pitch) return;                               \
  uint end = min(width, (word.x * 4 + 3) / texel_bytes + 1);         \
  uint packed = 0;                                                   \
  for (uint x = word.x * 4 / texel_bytes; x < end; ++x) {            \
    packed |= part_in_word(load, x, word.x);                         \
  }                                                                  \
  packed_rows.Store(word.y * row_pitch + word.x * 4, packed)

[numthreads(64, 1, 1)]
void pack_integers(uint2 word : SV_DispatchThreadID) {
  PACK_WORD(integer_twin.Load(int2(x, word.y), sample_index));
}

[numthreads(64, 1, 1)]
void pack_floats(uint2 word : SV_DispatchThreadID) {
  PACK_WORD(encode(float_twin.Load(int2(x, word.y), sample_index)));
}

uint4 source_texel(float4 position) {
  uint2 texel = uint2(position.xy);
  uint4 starts = texel.x * texel_bytes * 8 + shifts;
  uint4 at = texel.y * row_pitch + starts / 32 * 4;
  uint4 words = uint4(source_rows.Load(at.x), source_rows.Load(at.y), source_rows.Load(at.z),
                      source_rows.Load(at.w));
  return (words >> (starts % 32)) & largest_values();
}

// One triangle over the whole viewport.
float4 cover(uint vertex : SV_VertexID) : SV_Position {
  return float4(vertex == 1 ? 3.0 : -1.0, vertex == 2 ? 3.0 : -1.0, 0.0, 1.0);
}

void draw_integers(float4 position : SV_Position, out uint4 colour : SV_Target,
                   out uint coverage : SV_Coverage) {
  colour = source_texel(position);
  coverage = 1u << sample_index;
}

void draw_floats(float4 position : SV_Position, out float4 colour : SV_Target,
                 out uint coverage : SV_Coverage) {
  colour = decode(source_texel(position));
  coverage = 1u << sample_index;
}

void draw_depth(float4 position : SV_Position, out float depth : SV_Depth,
                out uint coverage : SV_Coverage) {
  depth = decode(source_texel(position)).x;
  coverage = 1u << sample_index;
}

void draw_stencil_bit(float4 position : SV_Position, out uint coverage : SV_Coverage) {
  if (((source_texel(position).y >> argument) & 1) == 0) discard;
  coverage = 1u << sample_index;
}

// Drawn against the twin itself, so that the depth test says whether the guess is right.
void guess_depth24(float4 position : SV_Position, out uint4 guess : SV_Target,
                   out float depth : SV_Depth, out uint coverage : SV_Coverage) {
  int estimate = to_unorm24(float_twin.Load(int2(position.xy), sample_index).x);
  guess = clamp(estimate + argument, 0, 0xffffff);
  depth = from_unorm24(guess.x);
  coverage = 1u << sample_index;
}
