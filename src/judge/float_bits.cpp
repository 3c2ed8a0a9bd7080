#include "judge/float_bits.h"

#include <cfloat>

namespace fp::judge {
namespace {

using ir::Code;

constexpr uint32_t kSignBit = 1U << 31;

struct BitRange {
  uint32_t least = 0;
  uint32_t most = 0;

  // The bits that are not the same throughout.
  uint32_t varying() const {
    return static_cast<uint32_t>((uint64_t{1} << std::bit_width(least ^ most)) - 1);
  }
};

// Empty unless the value has one sign. A zero counts as positive.
std::optional<BitRange> bit_range(const Bounds& value) {
  if (const std::optional<uint32_t> word = value.word()) return BitRange{*word, *word};
  if (value.is_unknown() || value.may_be_nan || (value.span.least < 0 && value.span.most >= 0))
    return std::nullopt;
  const uint32_t sign = value.span.least < 0 ? kSignBit : 0;
  const auto bits_of = [](double size) {
    return std::bit_cast<uint32_t>(static_cast<float>(size));
  };
  return BitRange{sign | bits_of(value.span.nearest()),
                  sign | bits_of(std::max<double>(value.span.farthest(), FLT_MIN))};
}

Bounds with_sign(const Bounds& value, double sign) {
  return value.span.is_empty()
             ? value
             : Bounds::within(Span{value.span.nearest(), value.span.farthest()} * sign,
                              value.may_be_nan);
}

std::optional<Bounds> masked(Code code, const Bounds& value, uint32_t mask) {
  if (code == Code::And && mask == 0) return Bounds::exactly(0);
  if (code == Code::Or && mask == UINT32_MAX) return Bounds::exactly(mask);
  if (mask == (code == Code::And ? UINT32_MAX : 0) || value.is_unknown()) return value;
  if (code == Code::And && mask == INT32_MAX) return with_sign(value, 1);
  if (code == Code::Or && mask == kSignBit) return with_sign(value, -1);
  if (code == Code::Xor && mask == kSignBit) return Bounds::within(-value.span, value.may_be_nan);
  const std::optional<BitRange> range = bit_range(value);
  if (code == Code::And && range && (range->varying() & mask) == 0)
    return Bounds::exactly(range->least & mask);
  return std::nullopt;
}

std::optional<bool> ordered(Code code, BitRange a, BitRange b) {
  if (code == Code::Lt || code == Code::Le) {
    for (uint32_t* each : {&a.least, &a.most, &b.least, &b.most}) *each ^= kSignBit;
  }
  if (a.most < b.least) return code != Code::Eq;
  if (a.least > b.most) return code == Code::Ne;
  return std::nullopt;
}

}  // namespace

Bounds on_float_bits(Code code, const Bounds& a, const Bounds& b) {
  if ((code == Code::And || code == Code::Or || code == Code::Xor) && (a.word() || b.word())) {
    if (const auto made = a.word() ? masked(code, b, *a.word()) : masked(code, a, *b.word()))
      return *made;
  }
  const std::optional<BitRange> first = bit_range(a), second = bit_range(b);
  if (first && second && code >= Code::Eq && code <= Code::ULe) {
    if (const std::optional<bool> holds = ordered(code, *first, *second))
      return Bounds::exactly(*holds ? UINT32_MAX : 0);
  }
  if (first && b.word() && code == Code::UShr && first->varying() >> *b.word() % 32 == 0)
    return Bounds::exactly(first->least >> *b.word() % 32);
  return Bounds::unknown(either(either(a.doubt, b.doubt), Doubt::FloatBits));
}

std::optional<bool> truth_of(const Bounds& value) {
  if (const std::optional<uint32_t> word = value.word()) return *word != 0;
  return value.is_unknown() || value.span.holds(0) ? std::nullopt : std::optional(true);
}

}  // namespace fp::judge
