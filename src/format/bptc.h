// The blocks of BC6H and BC7, and what the two formats share.
#pragma once

#include <array>
#include <string_view>

#include "base/bytes.h"

namespace fp {

// A block is 16 bytes. Its texels go row by row, and are all zero if its mode is reserved.
using Bc6hBlock = std::array<std::array<uint16_t, 3>, 16>;  // The bits of half floats.
using Bc7Block = std::array<std::array<uint8_t, 4>, 16>;
Bc6hBlock decode_bc6h(ByteView block, bool is_signed);
Bc7Block decode_bc7(ByteView block);

// Reads a block's fields in turn, from its lowest bit up.
class BlockBits {
 public:
  explicit BlockBits(ByteView block) : block_(block) {}
  uint32_t take(uint32_t count);

 private:
  ByteView block_;
  uint32_t next_ = 0;
};

// Which pair of endpoints each texel lies between. Texel 0 is the first subset's anchor.
struct BptcPartition {
  std::string_view subsets;
  uint8_t second_anchor = 0;
  uint8_t third_anchor = 0;

  size_t subset(size_t texel) const { return subsets[texel] - '0'; }
};
const BptcPartition& bptc_partition(uint32_t subsets, uint32_t number);

// How far each texel lies from one endpoint to the other, in 64ths.
using BptcWeights = std::array<int32_t, 16>;
BptcWeights read_bptc_weights(BlockBits& bits, uint32_t index_bits, const BptcPartition& partition);

constexpr int32_t bptc_blend(int32_t from, int32_t to, int32_t weight) {
  return ((64 - weight) * from + weight * to + 32) >> 6;
}

}  // namespace fp
