// What a shader may find in one texel, whose decoding need not be exact.
#pragma once

#include "cpu/view.h"
#include "judge/bounds.h"

namespace fp::judge {

// The bounds of four channels that are numbers.
struct Colour {
  cpu::F4 least{};
  cpu::F4 most{};

  static Colour exactly(cpu::F4 value) { return {value, value}; }
  Colour with(const Colour& other) const {
    return {_mm_min_ps(least, other.least), _mm_max_ps(most, other.most)};
  }
  Colour widened(cpu::F4 error) const { return {least - error, most + error}; }
  Colour within(const Colour& limits) const {
    return {_mm_max_ps(least, limits.least), _mm_min_ps(most, limits.most)};
  }
  cpu::F4 farthest() const { return _mm_max_ps(most, -least); }
  Bounds channel(uint32_t index) const { return Bounds::within({least[index], most[index]}); }
};

// Whether every GPU reads the same bits from it.
bool decodes_exactly(const cpu::Codec& codec);

// `value` is what the codec reads at `bytes`, which are the texel's or its block's.
Colour decoded(const cpu::Codec& codec, cpu::F4 value, const uint8_t* bytes);

// The distance between the format's values, where they have that magnitude.
cpu::F4 step_at(const cpu::Codec& codec, cpu::F4 magnitude);

// As the view hands the channels to a shader.
std::array<Bounds, 4> swizzled(const cpu::View& view, const std::array<Bounds, 4>& channels);

}  // namespace fp::judge
