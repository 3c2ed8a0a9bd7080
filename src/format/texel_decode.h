// Turns a texel's bytes into the values that a shader would read.
#pragma once

#include <directx/dxgiformat.h>

#include <array>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "base/hash.h"

namespace fp {

// Red, green, blue and alpha. A double holds every float and every 32-bit integer exactly. A
// channel that the format lacks is 0, or 1 for alpha. sRGB colours come out linear.
using Texel = std::array<double, 4>;
constexpr size_t kAlpha = 3;

enum class ChannelType : uint8_t { Unorm, Srgb, Snorm, Uint, Sint, Float, SharedExponent, Biased };

class TexelDecoder {
 public:
  struct Channel {
    uint32_t index;  // Into a Texel.
    uint32_t first_bit;
    uint32_t bits;
  };

  // Reads the first plane of `format`. Empty for block-compressed and packed video formats. A
  // typeless format is read as its family's usual one: float for 16 or 32 bits, else normalised.
  static std::optional<TexelDecoder> of(DXGI_FORMAT format);

  ChannelType type() const { return type_; }
  size_t texel_bytes() const { return texel_bytes_; }
  const std::vector<Channel>& channels() const { return channels_; }
  size_t channel_count() const { return channels_.size(); }
  size_t first_channel() const { return channels_.front().index; }  // An index into a Texel.

  // `bytes` starts with a whole texel.
  Texel decode(ByteView bytes) const;

 private:
  std::vector<Channel> channels_;
  ChannelType type_ = ChannelType::Unorm;
  size_t texel_bytes_ = 0;
};

double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

// Floats of 16, 11 and 10 bits all have five bits of exponent. Only the first has a sign.
double small_float(uint32_t raw, uint32_t bits);

}  // namespace fp
