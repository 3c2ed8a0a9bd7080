// Functions of one number, written without branches so that a loop over them becomes vector code.
// They give the same bits on every system.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "ir/operations.h"

namespace fp::cpu {

// Of two, the one that is not a NaN.
template <class Real>
Real least_of(Real a, Real b) {
  return a < b || std::isnan(b) ? a : b;
}
template <class Real>
Real greatest_of(Real a, Real b) {
  return a > b || std::isnan(b) ? a : b;
}
template <class Real>
Real saturated(Real value) {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}

// A float with five bits of exponent and `fraction` bits, and no sign.
inline float from_small_float(uint32_t raw, uint32_t fraction) {
  const uint32_t moved = raw << (23 - fraction), exponent = raw >> fraction;
  const float tiny = static_cast<float>(static_cast<int32_t>(raw)) *
                     std::bit_cast<float>((127 - 14 - fraction) << 23);
  return exponent == 0 ? tiny
                       : std::bit_cast<float>(moved + (exponent == 31 ? 224 << 23 : 112 << 23));
}

inline float from_half(uint32_t raw) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(from_small_float(raw & 0x7fff, 10)) |
                              (raw & 0x8000) << 16);
}

// Of a float's magnitude. Toward zero, only an infinity gives one.
inline uint32_t to_small_float(uint32_t magnitude, uint32_t fraction, bool to_nearest) {
  constexpr uint32_t kInfinity = 0x7f800000, kLeastNormal = 113 << 23;
  const uint32_t dropped = 23 - fraction, infinity = 31 << fraction;
  const float steps = std::bit_cast<float>(magnitude < kLeastNormal ? magnitude : 0) *
                      std::bit_cast<float>((127 + 14 + fraction) << 23);
  const auto tiny =
      static_cast<uint32_t>(static_cast<int32_t>(to_nearest ? (steps + 0x1p23F) - 0x1p23F : steps));
  const uint32_t normal =
      (magnitude - (112 << 23) +
       (to_nearest ? (1 << (dropped - 1)) - 1 + (magnitude >> dropped & 1) : 0)) >>
      dropped;
  const uint32_t greatest = infinity - !to_nearest;
  return magnitude > kInfinity      ? infinity | 1 << (fraction - 1)
         : magnitude == kInfinity   ? infinity
         : magnitude < kLeastNormal ? tiny
         : normal < greatest        ? normal
                                    : greatest;
}

inline uint32_t to_half(uint32_t bits, bool to_nearest) {
  return to_small_float(bits & 0x7fffffff, 10, to_nearest) | (bits >> 16 & 0x8000);
}

// A NaN gives 0, and what lies outside the integers' range gives its end.
template <class Whole, class Real>
Whole to_whole(Real value) {
  using Limits = std::numeric_limits<Whole>;
  constexpr Real kEnd = static_cast<Real>(Whole{1} << (Limits::digits - 1)) * 2,
                 kLeast = Limits::min();
  const auto inside = static_cast<Whole>(value > kLeast && value < kEnd ? value : 0);
  return value >= kEnd ? Limits::max() : value <= kLeast ? Limits::min() : inside;
}

template <size_t kCount>
double polynomial(double x, const double (&from_highest)[kCount]) {
  double sum = from_highest[0];
  for (size_t i = 1; i < kCount; ++i) sum = sum * x + from_highest[i];
  return sum;
}

// Adding this leaves a double's nearest integer in its lowest bits.
constexpr double kRounder = 0x1.8p52;

// These three sum a Taylor series in doubles, and are within one unit in the last place.
inline float power_of_two(float exponent) {
  const double x = exponent < -160 ? -160 : exponent > 160 ? 160 : exponent;
  const double whole = x + kRounder;
  const double rest =
      polynomial((x - (whole - kRounder)) * std::numbers::ln2,
                 {1 / 40320., 1 / 5040., 1 / 720., 1 / 120., 1 / 24., 1 / 6., 1 / 2., 1, 1});
  return static_cast<float>(rest *
                            std::bit_cast<double>((std::bit_cast<uint64_t>(whole) + 1023) << 52));
}

inline float logarithm_of(float value) {
  constexpr uint32_t kRootOfHalf = 0x3f3504f3;
  const auto bits = std::bit_cast<uint32_t>(value);
  const int32_t exponent = static_cast<int32_t>(bits - kRootOfHalf) >> 23;
  const double near_one = std::bit_cast<float>(bits - (static_cast<uint32_t>(exponent) << 23));
  const double s = (near_one - 1) / (near_one + 1);
  const auto result =
      static_cast<float>(exponent + 2 * std::numbers::log2e * s *
                                        polynomial(s * s, {1 / 9., 1 / 7., 1 / 5., 1 / 3., 1}));
  return value == 0 ? -INFINITY : value < 0 ? NAN : value < INFINITY ? result : value;
}

// With `quarters` 1, the cosine.
inline float sine_of(float angle, double quarters) {
  constexpr double kPiRest = 1.2246467991473532e-16;
  const double rounded = angle * std::numbers::inv_pi + quarters / 2 + kRounder;
  const double turns = rounded - kRounder - quarters / 2;
  const double far = angle - turns * std::numbers::pi - turns * kPiRest;
  const double x = far < -1.6 ? -1.6 : far > 1.6 ? 1.6 : far;
  const double sine = x * polynomial(x * x, {1 / 6227020800., -1 / 39916800., 1 / 362880.,
                                             -1 / 5040., 1 / 120., -1 / 6., 1});
  return static_cast<float>(std::bit_cast<double>(std::bit_cast<uint64_t>(sine) ^
                                                  std::bit_cast<uint64_t>(rounded) << 63));
}

// What an atomic leaves, or a wave sums up. `is_wide` tells 64 bits from 32.
uint64_t combine(ir::Combine how, uint64_t first, uint64_t second, bool is_wide);

}  // namespace fp::cpu
