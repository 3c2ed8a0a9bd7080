// Reads and writes the texels of one format, as the four words that a shader sees.
#pragma once

#include "cpu/lanes.h"
#include "format/block_decode.h"

namespace fp::cpu {

constexpr size_t kLargestTexel = 16;

struct Codec {
  // Null for a format that has no texels of its own, as video formats.
  static const Codec* of(DXGI_FORMAT format);

  U4 read(const uint8_t* texel) const { return reader(*this, texel); }
  // Numbers that do not fit are clamped. Floats are cut toward zero, as Direct3D has it.
  void write(uint8_t* texel, U4 channels) const { writer(*this, texel, channels); }
  // Only the channels that have a bit in `mask`.
  void write_some(uint8_t* texel, U4 channels, uint32_t mask) const;
  // The low bits of each word go into its channel as they are.
  void write_bits(uint8_t* texel, U4 channels) const;
  // Of a compressed format. `index` counts the block's texels row by row.
  U4 read_in_block(const uint8_t* block, uint32_t index) const;

  bool is_compressed() const { return blocks.has_value(); }
  bool is_integer() const { return type == ChannelType::Uint || type == ChannelType::Sint; }
  uint32_t one() const { return is_integer() ? 1 : std::bit_cast<uint32_t>(1.0F); }

  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  ChannelType type{};
  uint32_t bytes = 0;     // Of a texel, or of a block of 4 by 4.
  uint32_t channels = 0;  // A bit for each that it has.
  U4 first_bit{};
  U4 bits{};
  U4 largest{};  // All of a channel's bits.
  F4 scale{};    // The number that stands for 1.
  U4 absent{};   // What a channel that it lacks reads as.
  std::optional<BlockDecoder> blocks;
  U4 (*reader)(const Codec&, const uint8_t*) = nullptr;
  void (*writer)(const Codec&, uint8_t*, U4) = nullptr;
};

}  // namespace fp::cpu
