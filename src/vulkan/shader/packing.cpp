// Lowers the functions of GLSL.std.450 that work on the bits of floats.
#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>

#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

Parts pack_normalised(const Step& s, uint32_t bits, bool is_signed) {
  using enum Code;
  ir::Builder& b = s.b;
  const Held vector = s.in(2);
  Value word = b.word(0);
  for (uint32_t i = 0; i < 32 / bits; ++i) {
    const Value inside = b(FMin, b(FMax, vector[i], b.real(is_signed ? -1 : 0)), b.real(1));
    const Value steps = b(FToI, b(Round, b(FMul, inside, b.real((1U << (bits - is_signed)) - 1))));
    word = b(Or, word, b(Shl, b(And, steps, b.word((1U << bits) - 1)), b.word(i * bits)));
  }
  return {word};
}

Parts unpack_normalised(const Step& s, uint32_t bits, bool is_signed) {
  using enum Code;
  ir::Builder& b = s.b;
  const Value word = s.in(2)[0];
  return s.for_each_part([&](size_t i) {
    const Value steps = ir::extract_bits(b, b.word(bits), b.word(i * bits), word, is_signed);
    return b(FMax, b(FDiv, b(IToF, steps), b.real((1U << (bits - is_signed)) - 1)), b.real(-1));
  });
}

struct FloatFields {
  explicit FloatFields(Width width)
      : width(width),
        fraction(width == Width::Wide ? 52 : 23),
        bias(width == Width::Wide ? 1023 : 127) {}

  Width width;
  uint32_t fraction;
  uint32_t bias;
};

// In three steps, since no one float is as large as the greatest factor that matters.
Value scaled_by_power(ir::Builder& b, Value x, Value exponent) {
  using enum Code;
  const auto [width, fraction, bias] = FloatFields(b.width_of(x));
  for (int step = 0; step < 3; ++step) {
    const Value some = b(Max, b(Min, exponent, b.word(bias)), b.word(1 - bias));
    exponent = b(Sub, exponent, some);
    const Value field = resized(b, b(Add, some, b.word(bias)), width);
    x = b(FMul, x, b(Shl, field, b.constant(fraction, width)));
  }
  return x;
}

// The significand, and the exponent as a word.
std::array<Value, 2> split_exponent(ir::Builder& b, Value given) {
  using enum Code;
  const auto [width, fraction, bias] = FloatFields(b.width_of(given));
  // A denormal is made normal first.
  const Value lifted = b(FMul, given, b.real(std::ldexp(1.0, fraction), width));
  const Value is_normal = b(IsNormal, given), x = b.select(is_normal, given, lifted);
  const uint64_t field = uint64_t{2 * bias + 1} << fraction;
  const Value biased = b(UShr, b(And, x, b.constant(field, width)), b.constant(fraction, width));
  const Value base = b.select(is_normal, b.word(bias - 1), b.word(bias - 1 + fraction));
  const Value exponent = b(Sub, resized(b, biased, Width::Word), base);
  const Value significand = b(Or, b(And, x, b.constant(~field, width)),
                              b.constant(uint64_t{bias - 1} << fraction, width));
  const Value is_plain = b(IsNormal, x);
  return {b.select(is_plain, significand, x), b.select(is_plain, exponent, b.word(0))};
}

Parts split_exponents(const Step& s) {
  const Held value = s.in(2);
  const bool stores = s.each[1] == GLSLstd450Frexp;
  const Held pointer = stores ? s.in(3) : Held();
  const std::array<uint32_t, 1> second{1};
  Held exponents{.type = stores ? &s.l.declared.pointee(*pointer.type)
                                : piece_at(s.type(), second).type};
  Parts parts;
  for (const Value part : value.parts) {
    const auto [significand, exponent] = split_exponent(s.b, part);
    parts.push_back(significand);
    const Type& scalar = exponents.scalar();
    exponents.parts.push_back(
        fitted(s.b, resized(s.b, exponent, width_for(scalar), /*is_signed=*/true), scalar));
  }
  if (stores) store_through(s.l, pointer, exponents);
  if (!stores) std::ranges::copy(exponents.parts, std::back_inserter(parts));
  return parts;
}

}  // namespace

std::optional<Parts> lower_packing(const Step& s) {
  ir::Builder& b = s.b;
  switch (s.each[1]) {
    case GLSLstd450PackSnorm4x8: return pack_normalised(s, 8, /*is_signed=*/true);
    case GLSLstd450PackUnorm4x8: return pack_normalised(s, 8, /*is_signed=*/false);
    case GLSLstd450PackSnorm2x16: return pack_normalised(s, 16, /*is_signed=*/true);
    case GLSLstd450PackUnorm2x16: return pack_normalised(s, 16, /*is_signed=*/false);
    case GLSLstd450UnpackSnorm4x8: return unpack_normalised(s, 8, /*is_signed=*/true);
    case GLSLstd450UnpackUnorm4x8: return unpack_normalised(s, 8, /*is_signed=*/false);
    case GLSLstd450UnpackSnorm2x16: return unpack_normalised(s, 16, /*is_signed=*/true);
    case GLSLstd450UnpackUnorm2x16: return unpack_normalised(s, 16, /*is_signed=*/false);
    case GLSLstd450PackHalf2x16: {
      const Held pair = s.in(2);
      const Value low = to_half(s.l, pair[0]);
      return Parts{b(Code::Or, low, b(Code::Shl, to_half(s.l, pair[1]), b.word(16)))};
    }
    case GLSLstd450UnpackHalf2x16: {
      const Value word = s.in(2)[0];
      return Parts{b(Code::FromHalf, b(Code::And, word, b.word(UINT16_MAX))),
                   b(Code::FromHalf, b(Code::UShr, word, b.word(16)))};
    }
    case GLSLstd450PackDouble2x32: {
      const Held pair = s.in(2);
      return Parts{ir::join_words(b, pair[0], pair[1])};
    }
    case GLSLstd450UnpackDouble2x32: {
      const auto [low, high] = ir::split_words(b, s.in(2)[0]);
      return Parts{low, high};
    }
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return split_exponents(s);
    case GLSLstd450Ldexp: {
      const Held x = s.in(2), exponents = s.in(3);
      return s.for_each_part([&](size_t i) {
        const Value exponent =
            resized(b, signed_value(b, exponents[i], exponents.scalar()), Width::Word);
        return fitted(b, scaled_by_power(b, x[i], exponent), s.scalar());
      });
    }
    default: return std::nullopt;
  }
}

}  // namespace fp::vk::spirv
