// BC6H, as the chapter on BPTC of the Khronos Data Format Specification defines it.
#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include "format/bptc.h"

namespace fp {
namespace {

// Each channel of each of the four endpoints.
enum Value : uint8_t { R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, ValueCount };
using HalfEndpoints = std::array<int32_t, ValueCount>;

// The block's next bits are these of a value, which run downwards in some modes.
struct BitRun {
  Value value;
  uint8_t first;
  uint8_t last;
};

struct HalfMode {
  uint32_t number;
  uint32_t subsets;
  uint32_t endpoint_bits;
  std::array<uint32_t, 3> delta_bits;  // 0 if the other endpoints are stored whole too.
  std::initializer_list<BitRun> layout;
};

// clang-format off
const HalfMode kHalfModes[] = {
    {0, 2, 10, {5, 5, 5}, {
        {G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4},
        {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1},
        {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {1, 2, 7, {6, 6, 6}, {
        {G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 0, 6}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4},
        {G0, 0, 6}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 6}, {B3, 3, 3}, {B3, 5, 5},
        {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3},
        {R2, 0, 5}, {R3, 0, 5}}},
    {2, 2, 11, {5, 4, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4}, {R0, 10, 10}, {G2, 0, 3}, {G1, 0, 3},
        {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3},
        {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {6, 2, 11, {4, 5, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {G3, 4, 4}, {G2, 0, 3},
        {G1, 0, 4}, {G0, 10, 10}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3},
        {R2, 0, 3}, {B3, 0, 0}, {B3, 2, 2}, {R3, 0, 3}, {G2, 4, 4}, {B3, 3, 3}}},
    {10, 2, 11, {4, 4, 5}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {B2, 4, 4}, {G2, 0, 3},
        {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B0, 10, 10}, {B2, 0, 3},
        {R2, 0, 3}, {B3, 1, 1}, {B3, 2, 2}, {R3, 0, 3}, {B3, 4, 4}, {B3, 3, 3}}},
    {14, 2, 9, {5, 5, 5}, {
        {R0, 0, 8}, {B2, 4, 4}, {G0, 0, 8}, {G2, 4, 4}, {B0, 0, 8}, {B3, 4, 4}, {R1, 0, 4},
        {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1},
        {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {18, 2, 8, {6, 5, 5}, {
        {R0, 0, 7}, {G3, 4, 4}, {B2, 4, 4}, {G0, 0, 7}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 7},
        {B3, 3, 3}, {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3},
        {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    {22, 2, 8, {5, 6, 5}, {
        {R0, 0, 7}, {B3, 0, 0}, {B2, 4, 4}, {G0, 0, 7}, {G2, 5, 5}, {G2, 4, 4}, {B0, 0, 7},
        {G3, 5, 5}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3},
        {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {26, 2, 8, {5, 5, 6}, {
        {R0, 0, 7}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 7}, {B2, 5, 5}, {G2, 4, 4}, {B0, 0, 7},
        {B3, 5, 5}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0},
        {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {30, 2, 6, {0, 0, 0}, {
        {R0, 0, 5}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 5}, {G2, 5, 5},
        {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 5}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5},
        {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3},
        {R2, 0, 5}, {R3, 0, 5}}},
    {3, 1, 10, {0, 0, 0}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 9}, {G1, 0, 9}, {B1, 0, 9}}},
    {7, 1, 11, {9, 9, 9}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 8}, {R0, 10, 10}, {G1, 0, 8}, {G0, 10, 10},
        {B1, 0, 8}, {B0, 10, 10}}},
    {11, 1, 12, {8, 8, 8}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 7}, {R0, 11, 10}, {G1, 0, 7}, {G0, 11, 10},
        {B1, 0, 7}, {B0, 11, 10}}},
    {15, 1, 16, {4, 4, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 15, 10}, {G1, 0, 3}, {G0, 15, 10},
        {B1, 0, 3}, {B0, 15, 10}}},
};
// clang-format on

int32_t sign_extended(int32_t value, uint32_t bits) { return value << (32 - bits) >> (32 - bits); }

// Spreads a value of `bits` bits over 16.
int32_t widened(int32_t value, uint32_t bits, bool is_signed) {
  if (bits == 16 || value == 0) return value;
  const int32_t size = std::abs(value);
  const int32_t greatest = (1 << (is_signed ? bits - 1 : bits)) - 1;
  const int32_t full = is_signed ? 0x7fff : 0xffff;
  const int32_t wide = size >= greatest ? full : ((size << 15) + 0x4000) >> (bits - 1);
  return value < 0 ? -wide : wide;
}

HalfEndpoints read_half_endpoints(BlockBits& bits, const HalfMode& mode, bool is_signed) {
  HalfEndpoints values{};
  for (const BitRun& run : mode.layout) {
    const int step = run.first <= run.last ? 1 : -1;
    for (int bit = run.first; bit != run.last + step; bit += step) {
      values[run.value] |= static_cast<int32_t>(bits.take(1) << bit);
    }
  }
  for (size_t i = R1; i < values.size() && mode.delta_bits[0] != 0; ++i) {
    values[i] = values[i % 3] + sign_extended(values[i], mode.delta_bits[i % 3]);
    values[i] &= (1 << mode.endpoint_bits) - 1;
  }
  for (int32_t& value : values) {
    if (is_signed) value = sign_extended(value, mode.endpoint_bits);
    value = widened(value, mode.endpoint_bits, is_signed);
  }
  return values;
}

uint16_t half_bits(int32_t value, bool is_signed) {
  if (!is_signed) return value * 31 >> 6;
  return value < 0 ? (-value * 31 >> 5) | 0x8000 : value * 31 >> 5;
}

}  // namespace

Bc6hBlock decode_bc6h(ByteView block, bool is_signed) {
  BlockBits bits(block);
  uint32_t number = bits.take(2);
  if (number >= 2) number |= bits.take(3) << 2;
  const HalfMode* const mode = std::ranges::find(kHalfModes, number, &HalfMode::number);
  Bc6hBlock texels{};
  if (mode == std::end(kHalfModes)) return texels;

  const HalfEndpoints ends = read_half_endpoints(bits, *mode, is_signed);
  const bool split = mode->subsets == 2;
  const BptcPartition& partition = bptc_partition(mode->subsets, bits.take(split ? 5 : 0));
  const BptcWeights weights = read_bptc_weights(bits, split ? 3 : 4, partition);
  for (size_t texel = 0; texel < texels.size(); ++texel) {
    for (size_t channel = 0; channel < 3; ++channel) {
      const size_t from = partition.subset(texel) * 6 + channel;
      texels[texel][channel] =
          half_bits(bptc_blend(ends[from], ends[from + 3], weights[texel]), is_signed);
    }
  }
  return texels;
}

}  // namespace fp
