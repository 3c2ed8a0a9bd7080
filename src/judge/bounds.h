// What is known of a value that each GPU may round its own way.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "judge/doubt.h"

namespace fp::judge {

// An interval with both ends. Its own arithmetic is exact, as far as doubles go.
struct Span {
  double least = 0;
  double most = 0;

  static Span around(double middle, double radius) { return {middle - radius, middle + radius}; }
  static Span none() { return {INFINITY, -INFINITY}; }

  bool is_empty() const { return !(least <= most); }
  bool is_point() const { return least == most; }
  bool is_finite() const { return std::isfinite(least) && std::isfinite(most); }
  bool holds(double value) const { return least <= value && value <= most; }
  double middle() const { return least / 2 + most / 2; }
  double radius() const { return most / 2 - least / 2; }
  // The least and the greatest magnitude.
  double nearest() const { return least > 0 ? least : most < 0 ? -most : 0; }
  double farthest() const { return std::max(std::abs(least), std::abs(most)); }

  Span with(Span other) const { return {std::min(least, other.least), std::max(most, other.most)}; }
  Span with(double value) const { return with({value, value}); }
  Span widened(double error) const { return {least - error, most + error}; }
  Span clamped(double low, double high) const {
    return {std::clamp(least, low, high), std::clamp(most, low, high)};
  }
  // The whole numbers that lie at most so far from it.
  Span whole_within(double distance) const {
    return {std::ceil(least - distance), std::floor(most + distance)};
  }
  // As a GPU may hold it in fixed point, with so many steps in 1 or with more.
  Span snapped(double steps, double distance) const {
    return with((*this * steps).whole_within(distance) * (1 / steps));
  }

  Span operator-() const { return {-most, -least}; }
  Span operator+(Span other) const { return {least + other.least, most + other.most}; }
  Span operator+(double value) const { return {least + value, most + value}; }
  Span operator-(Span other) const { return *this + -other; }
  Span operator*(double factor) const {
    return factor < 0 ? Span{most * factor, least * factor} : Span{least * factor, most * factor};
  }
  // Both are finite.
  Span operator*(Span other) const { return (*this * other.least).with(*this * other.most); }
  // It does not hold zero.
  Span inverse() const { return {1 / most, 1 / least}; }
  bool operator==(const Span&) const = default;
};

// A value lies within `rest` of `centre + slope * e`. The number e, from -1 to 1, is the same for
// all values with that source.
struct Trend {
  uint64_t source = 0;  // 0 if there is none.
  double centre = 0;
  double slope = 0;
  double rest = 0;

  double radius() const { return std::abs(slope) + rest; }
};

// A claim is one thread's turn at an atomic counter. They count from 1.
constexpr uint32_t kManyClaims = UINT32_MAX;

constexpr uint32_t joined_claims(uint32_t first, uint32_t second) {
  return first == 0 || first == second ? second : second == 0 ? first : kManyClaims;
}

// Exact bits, or a float somewhere in a span, or with a doubt anything at all.
struct Bounds {
  Span span;
  Trend trend;
  // The sum of the magnitudes that were added up to it. Another order rounds at that size.
  float terms = 0;
  uint32_t bits = 0;
  uint32_t claim = 0;  // On whose result it rests.
  bool is_real = false;
  bool may_be_nan = false;
  Doubt doubt{};

  static Bounds exactly(uint32_t bits) { return {.bits = bits}; }
  static Bounds within(Span span, bool may_be_nan = false) {
    return {.span = span, .is_real = true, .may_be_nan = may_be_nan};
  }
  static Bounds of(double value) {
    return std::isnan(value) ? within(Span::none(), true) : within({value, value});
  }
  static Bounds any_float() { return within({-INFINITY, INFINITY}, true); }
  static Bounds unknown(Doubt why) { return {.doubt = why}; }

  bool is_unknown() const { return doubt != Doubt::None; }
  bool is_plain() const { return !is_real && !is_unknown() && claim == 0; }
  bool is_point() const { return span.is_point() && !may_be_nan; }
  bool is_finite() const { return span.is_finite() && !may_be_nan; }

  // Its bits, if it can have only one value.
  std::optional<uint32_t> word() const {
    if (is_unknown() || (is_real && !is_point())) return std::nullopt;
    return is_real ? std::bit_cast<uint32_t>(static_cast<float>(span.least)) : bits;
  }

  // With its bits read as a float. One too small to be normal may be taken for zero.
  Bounds real() const {
    if (is_real || is_unknown()) return *this;
    const uint32_t magnitude = bits & INT32_MAX;
    Bounds made = magnitude == 0 || magnitude >= 1 << 23
                      ? of(std::bit_cast<float>(bits))
                      : within(Span{0, magnitude * 0x1p-149} * (magnitude == bits ? 1 : -1));
    made.claim = claim;
    return made;
  }

  // Of a value that is this or that.
  Bounds with(const Bounds& other) const {
    if (is_unknown() || other.is_unknown()) return unknown(either(doubt, other.doubt));
    if (!is_real && !other.is_real && bits == other.bits) return *this;
    const Bounds first = real(), second = other.real();
    return within(first.span.with(second.span), first.may_be_nan || second.may_be_nan);
  }
};

}  // namespace fp::judge
