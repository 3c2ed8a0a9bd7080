// BC7, as the chapter on BPTC of the Khronos Data Format Specification defines it.
#include <bit>
#include <utility>

#include "format/bptc.h"
#include "format/texel_decode.h"

namespace fp {
namespace {

// One more bit below every channel's, which is stored once for each endpoint or for each subset.
enum class LowBit : uint8_t { None, Endpoint, Subset };

struct Mode {
  uint32_t subsets;
  uint32_t partition_bits;
  uint32_t rotation_bits;
  uint32_t selection_bits;
  uint32_t colour_bits;
  uint32_t alpha_bits;
  LowBit low_bit;
  uint32_t index_bits;
  uint32_t second_index_bits;
};

// clang-format off
constexpr Mode kModes[] = {
    {3, 4, 0, 0, 4, 0, LowBit::Endpoint, 3, 0},
    {2, 6, 0, 0, 6, 0, LowBit::Subset,   3, 0},
    {3, 6, 0, 0, 5, 0, LowBit::None,     2, 0},
    {2, 6, 0, 0, 7, 0, LowBit::Endpoint, 2, 0},
    {1, 0, 2, 1, 5, 6, LowBit::None,     2, 3},
    {1, 0, 2, 0, 7, 8, LowBit::None,     2, 2},
    {1, 0, 0, 0, 7, 7, LowBit::Endpoint, 4, 0},
    {2, 6, 0, 0, 5, 5, LowBit::Endpoint, 2, 0},
};
// clang-format on

// Two for each subset, with eight bits in each channel.
using Endpoints = std::array<std::array<int32_t, 4>, 6>;

Endpoints read_endpoints(BlockBits& bits, const Mode& mode) {
  const uint32_t count = mode.subsets * 2;
  const std::array widths = {mode.colour_bits, mode.colour_bits, mode.colour_bits, mode.alpha_bits};
  Endpoints ends{};
  for (size_t channel = 0; channel < widths.size(); ++channel) {
    for (uint32_t end = 0; end < count; ++end) {
      ends[end][channel] = static_cast<int32_t>(bits.take(widths[channel]));
    }
  }
  const uint32_t extra = mode.low_bit == LowBit::None ? 0 : 1;
  int32_t low = 0;
  for (uint32_t end = 0; end < count; ++end) {
    if (mode.low_bit != LowBit::Subset || end % 2 == 0)
      low = static_cast<int32_t>(bits.take(extra));
    for (size_t channel = 0; channel < widths.size(); ++channel) {
      const uint32_t width = widths[channel] + extra;
      const int32_t high = (ends[end][channel] << extra | low) << (8 - width);
      ends[end][channel] = widths[channel] == 0 ? 255 : high | high >> width;
    }
  }
  return ends;
}

}  // namespace

Bc7Block decode_bc7(ByteView block) {
  Bc7Block texels{};
  const uint32_t number = std::countr_zero(block[0]);
  if (number >= std::size(kModes)) return texels;
  const Mode& mode = kModes[number];

  BlockBits bits(block);
  bits.take(number + 1);
  const BptcPartition& partition = bptc_partition(mode.subsets, bits.take(mode.partition_bits));
  const uint32_t rotation = bits.take(mode.rotation_bits);
  const bool swap_indices = bits.take(mode.selection_bits) != 0;
  const Endpoints ends = read_endpoints(bits, mode);
  BptcWeights colour = read_bptc_weights(bits, mode.index_bits, partition);
  BptcWeights alpha =
      mode.second_index_bits ? read_bptc_weights(bits, mode.second_index_bits, partition) : colour;
  if (swap_indices) std::swap(colour, alpha);

  for (size_t texel = 0; texel < texels.size(); ++texel) {
    const size_t from = partition.subset(texel) * 2;
    for (size_t channel = 0; channel <= kAlpha; ++channel) {
      texels[texel][channel] = bptc_blend(ends[from][channel], ends[from + 1][channel],
                                          channel == kAlpha ? alpha[texel] : colour[texel]);
    }
    if (rotation != 0) std::swap(texels[texel][kAlpha], texels[texel][rotation - 1]);
  }
  return texels;
}

}  // namespace fp
