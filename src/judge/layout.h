// What a value with bounds can become in a format's channel, and what that is read as.
#pragma once

#include "cpu/codec.h"
#include "judge/bounds.h"
#include "judge/precision.h"

namespace fp::judge {

// The values that a channel can hold, by their ranks: neighbouring values have neighbouring ones.
struct Ranks {
  int32_t least = 0;
  int32_t most = 0;
  bool may_be_nan = false;
  Doubt doubt{};

  static Ranks unknown(Doubt why) { return {.doubt = why}; }
  static Ranks only_nan() { return {.least = INT32_MAX, .most = INT32_MIN, .may_be_nan = true}; }

  // `one` was read from a texel.
  bool holds(const Ranks& one) const {
    return one.may_be_nan ? may_be_nan : least <= one.least && one.least <= most;
  }
  Ranks with(const Ranks& other) const {
    return {std::min(least, other.least), std::max(most, other.most),
            may_be_nan || other.may_be_nan, either(doubt, other.doubt)};
  }
  bool operator==(const Ranks&) const = default;
};

using TexelRanks = std::array<Ranks, 4>;

struct Channel {
  ChannelType type = ChannelType::Uint;
  uint32_t first_bit = 0;
  uint32_t bits = 0;  // 0 if the format lacks it.

  bool is_integer() const { return type == ChannelType::Uint || type == ChannelType::Sint; }
  bool is_normalised() const { return type <= ChannelType::Snorm; }

  Ranks read(const uint8_t* texel) const;
  Ranks stored(const Bounds& value, const Precision& precision) const;
  // Not of integers.
  Bounds value_of(const Ranks& ranks, const Precision& precision) const;
  double number(double rank) const;
  // Whether they leave out none of its values, or reach an infinity from a number.
  bool is_unbounded(const Ranks& ranks) const;

 private:
  double scale() const;
  uint32_t fraction_bits() const { return bits == 32 ? 23 : bits == 16 ? 10 : bits - 5; }
  int32_t infinity() const { return (bits == 32 ? 255 : 31) << fraction_bits(); }
  int least_exponent() const { return bits == 32 ? -126 : -14; }
  double rank_of(double number) const;
};

struct Layout {
  // Throws an Error for an unknown answer if its channels cannot be told apart.
  static const Layout& of(const cpu::Codec& codec);
  // Of up to 16 bytes that mean nothing.
  static const Layout& of_bytes(uint32_t count);
  static const Layout& of_float();

  TexelRanks read(const uint8_t* texel) const;

  uint32_t bytes = 0;
  std::array<Channel, 4> channels;
};

}  // namespace fp::judge
