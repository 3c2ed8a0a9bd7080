#include "judge/layout.h"

#include <cstring>
#include <map>
#include <mutex>

#include "base/error.h"

namespace fp::judge {
namespace {

double linear_to_srgb_curve(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

Ranks ranks_in(Span whole) {
  return {.least = static_cast<int32_t>(whole.least), .most = static_cast<int32_t>(whole.most)};
}

}  // namespace

double Channel::scale() const {
  return static_cast<double>(cpu::first_lanes(bits - (type == ChannelType::Snorm)));
}

Ranks Channel::read(const uint8_t* texel) const {
  uint64_t word = 0;
  std::memcpy(&word, texel + first_bit / 8, (first_bit % 8 + bits + 7) / 8);
  const auto raw = static_cast<int64_t>(word >> first_bit % 8 & cpu::first_lanes(bits));
  const int64_t sign = int64_t{1} << (bits - 1);
  int64_t rank = raw;
  if (type == ChannelType::Sint || type == ChannelType::Snorm) rank = (raw ^ sign) - sign;
  if (type == ChannelType::Snorm) rank = std::max(rank, 1 - sign);
  if (type == ChannelType::Float) {
    if (bits >= 16 && raw >= sign) rank = sign - raw;
    if (std::abs(rank) > infinity()) return Ranks::only_nan();
  }
  return {.least = static_cast<int32_t>(rank), .most = static_cast<int32_t>(rank)};
}

// Between two floats, it is between their ranks.
double Channel::rank_of(double number) const {
  if (number < 0) return bits < 16 ? 0 : -rank_of(-number);
  if (number == 0 || std::isinf(number)) return number == 0 ? 0 : infinity();
  const int exponent = std::max(std::ilogb(number), least_exponent());
  return std::min(std::ldexp(exponent - least_exponent() + std::ldexp(number, -exponent),
                             static_cast<int>(fraction_bits())),
                  infinity() - 0.5);
}

double Channel::number(double rank) const {
  if (type == ChannelType::Uint) return static_cast<uint32_t>(static_cast<int64_t>(rank));
  if (type == ChannelType::Sint) return rank;
  if (type == ChannelType::Srgb) return srgb_to_linear(rank / scale());
  if (type != ChannelType::Float) return rank / scale();
  if (rank < 0) return -number(-rank);
  if (rank >= infinity()) return INFINITY;
  const double steps = std::ldexp(rank, -static_cast<int>(fraction_bits()));
  const double above_least = std::max(std::floor(steps) - 1, 0.0);
  return std::ldexp(steps - above_least, static_cast<int>(above_least) + least_exponent());
}

Ranks Channel::stored(const Bounds& value, const Precision& precision) const {
  if (value.is_unknown()) return Ranks::unknown(value.doubt);
  if (is_integer()) {
    if (!value.word()) return Ranks::unknown(Doubt::FloatBits);
    const bool has_sign = type == ChannelType::Sint;
    const int64_t given = has_sign ? static_cast<int32_t>(*value.word()) : int64_t{*value.word()};
    const auto most = static_cast<int64_t>(cpu::first_lanes(bits - has_sign));
    const int64_t kept = std::clamp<int64_t>(given, has_sign ? ~most : 0, most);
    if (kept != given && precision.leaves_undefined()) return Ranks::unknown(Doubt::Undefined);
    return {.least = static_cast<int32_t>(kept), .most = static_cast<int32_t>(kept)};
  }
  const Bounds real = value.real();
  if (real.may_be_nan && precision.leaves_undefined()) return Ranks::unknown(Doubt::Undefined);
  if (type == ChannelType::Float) {
    if (real.span.is_empty()) return Ranks::only_nan();
    Span ranks{std::floor(rank_of(real.span.least)), std::ceil(rank_of(real.span.most))};
    const bool may_flush = bits == 32 || precision.is_vulkan || precision.is_lenient;
    if (may_flush && ranks.nearest() < 1 << fraction_bits()) ranks = ranks.with(0);
    Ranks made = ranks_in(ranks);
    made.may_be_nan = real.may_be_nan;
    return made;
  }
  const double least = type == ChannelType::Snorm ? -1 : 0;
  Span inside = real.span.is_empty() ? real.span : real.span.clamped(least, 1);
  if (real.may_be_nan) inside = inside.with(0);
  if (type == ChannelType::Srgb)
    inside = {linear_to_srgb_curve(inside.least), linear_to_srgb_curve(inside.most)};
  // A narrow channel may be rounded to 8 bits first.
  const double twice = bits < 8 ? precision.conversion * scale() / 255 : 0;
  return ranks_in((inside * scale())
                      .whole_within(std::min(precision.conversion + twice, 0.999))
                      .clamped(least * scale(), scale()));
}

Bounds Channel::value_of(const Ranks& ranks, const Precision& precision) const {
  if (ranks.doubt != Doubt::None) return Bounds::unknown(ranks.doubt);
  if (ranks.least > ranks.most) return Bounds::of(NAN);
  const auto end = [&](int32_t rank, double side) {
    if (!is_normalised() || rank == 0 || std::abs(rank) == scale()) return number(rank);
    return type == ChannelType::Srgb ? number(rank + side / 2)
                                     : number(rank + side * std::abs(rank) * 2 * precision.unit);
  };
  return Bounds::within({end(ranks.least, -1), end(ranks.most, 1)}, ranks.may_be_nan);
}

bool Channel::is_unbounded(const Ranks& ranks) const {
  if (is_integer() || bits < 8 || ranks.least >= ranks.most) return false;
  if (is_normalised()) return ranks.least <= 0 && ranks.most == scale();
  return std::max(ranks.most, -ranks.least) == infinity() &&
         int64_t{ranks.most} - ranks.least > 1 << fraction_bits();
}

const Layout& Layout::of(const cpu::Codec& codec) {
  if (codec.is_compressed() || codec.type > ChannelType::Float)
    unknowable("the judge lacks writes to {}", format_name(codec.format));
  static std::mutex mutex;
  static std::map<const cpu::Codec*, Layout> all;
  const std::scoped_lock lock(mutex);
  const auto [known, is_new] = all.try_emplace(&codec, Layout{.bytes = codec.bytes});
  for (const uint32_t index : cpu::Lanes{is_new ? codec.channels : 0}) {
    const bool is_linear = codec.type == ChannelType::Srgb && index == kAlpha;
    known->second.channels[index] = {.type = is_linear ? ChannelType::Unorm : codec.type,
                                     .first_bit = codec.first_bit[index],
                                     .bits = codec.bits[index]};
  }
  return known->second;
}

const Layout& Layout::of_bytes(uint32_t count) {
  static const auto all = [] {
    std::array<Layout, cpu::kLargestTexel + 1> made;
    for (uint32_t size = 0; size < made.size(); ++size) {
      made[size].bytes = size;
      for (uint32_t first = 0; first < size; first += kWord)
        made[size].channels[first / kWord] = {.first_bit = first * 8,
                                              .bits = std::min<uint32_t>(size - first, kWord) * 8};
    }
    return made;
  }();
  return all.at(count);
}

const Layout& Layout::of_float() {
  static constexpr Layout kFloat{.bytes = kWord,
                                 .channels = {Channel{.type = ChannelType::Float, .bits = 32}}};
  return kFloat;
}

TexelRanks Layout::read(const uint8_t* texel) const {
  TexelRanks all;
  for (size_t index = 0; index < all.size(); ++index) {
    if (channels[index].bits != 0) all[index] = channels[index].read(texel);
  }
  return all;
}

}  // namespace fp::judge
