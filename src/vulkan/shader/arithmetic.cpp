// Lowers the instructions that work on each component alone.
#include <cmath>

#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {
namespace {

// The instructions that are one operation of the IR.
struct PlainRule {
  enum : uint8_t { kSigned = 1, kSwapped = 2, kNegated = 4 };

  Op op{};
  Code code{};
  uint8_t how = 0;
};

const PlainRule* plain_rule(Op op) {
  using enum Op;
  constexpr uint8_t kSigned = PlainRule::kSigned, kSwapped = PlainRule::kSwapped,
                    kNegated = PlainRule::kNegated;
  static constexpr PlainRule kAll[]{
      {OpIAdd, Code::Add},
      {OpFAdd, Code::FAdd},
      {OpISub, Code::Sub},
      {OpFSub, Code::FSub},
      {OpIMul, Code::Mul},
      {OpFMul, Code::FMul},
      {OpUDiv, Code::UDiv},
      {OpSDiv, Code::Div, kSigned},
      {OpFDiv, Code::FDiv},
      {OpUMod, Code::URem},
      {OpSRem, Code::Rem, kSigned},
      {OpFRem, Code::FRem},
      {OpVectorTimesScalar, Code::FMul},
      {OpMatrixTimesScalar, Code::FMul},
      {OpLogicalEqual, Code::Eq},
      {OpLogicalNotEqual, Code::Ne},
      {OpLogicalOr, Code::Or},
      {OpLogicalAnd, Code::And},
      {OpIEqual, Code::Eq},
      {OpINotEqual, Code::Ne},
      {OpUGreaterThan, Code::ULt, kSwapped},
      {OpSGreaterThan, Code::Lt, kSigned | kSwapped},
      {OpUGreaterThanEqual, Code::ULe, kSwapped},
      {OpSGreaterThanEqual, Code::Le, kSigned | kSwapped},
      {OpULessThan, Code::ULt},
      {OpSLessThan, Code::Lt, kSigned},
      {OpULessThanEqual, Code::ULe},
      {OpSLessThanEqual, Code::Le, kSigned},
      {OpFOrdEqual, Code::FEq},
      {OpFUnordNotEqual, Code::FNe},
      {OpFOrdLessThan, Code::FLt},
      {OpFUnordLessThan, Code::FLe, kSwapped | kNegated},
      {OpFOrdGreaterThan, Code::FLt, kSwapped},
      {OpFUnordGreaterThan, Code::FLe, kNegated},
      {OpFOrdLessThanEqual, Code::FLe},
      {OpFUnordLessThanEqual, Code::FLt, kSwapped | kNegated},
      {OpFOrdGreaterThanEqual, Code::FLe, kSwapped},
      {OpFUnordGreaterThanEqual, Code::FLt, kNegated},
      {OpShiftRightLogical, Code::UShr},
      {OpShiftRightArithmetic, Code::Shr, kSigned},
      {OpShiftLeftLogical, Code::Shl},
      {OpBitwiseOr, Code::Or},
      {OpBitwiseXor, Code::Xor},
      {OpBitwiseAnd, Code::And},
  };
  const PlainRule* found = std::ranges::find(kAll, op, &PlainRule::op);
  return found == std::end(kAll) ? nullptr : found;
}

Parts apply_rule(const Step& s, const PlainRule& rule) {
  const Held first = s.in(0), second = s.in(1);
  return s.for_each_part([&](size_t i) {
    Value x = first[i], y = second.spread(i);
    if (rule.how & PlainRule::kSigned) {
      x = signed_value(s.b, x, first.scalar());
      y = signed_value(s.b, y, second.scalar());
    }
    // A shift's count has a width of its own.
    y = resized(s.b, y, s.b.width_of(x));
    const Value result =
        rule.how & PlainRule::kSwapped ? s.b(rule.code, y, x) : s.b(rule.code, x, y);
    return rule.how & PlainRule::kNegated ? ir::logical_not(s.b, result)
                                          : fitted(s.b, result, s.scalar());
  });
}

Value convert_float(const Step& s, Value x) {
  const Width to = width_for(s.scalar());
  const Value value = s.b.width_of(x) == to ? x : s.b.convert(Code::FToF, x, to);
  const auto mode = s.l.binary.decoration(s.each.result, spv::Decoration::FPRoundingMode);
  if (mode > std::to_underlying(spv::FPRoundingMode::RTZ))
    return s.l.lacking("rounding up or down", s.scalar())[0];
  if (s.scalar().bits != 16) return value;
  if (!mode) return s.b(Code::FromHalf, to_half(s.l, value));
  const bool cuts = mode == std::to_underlying(spv::FPRoundingMode::RTZ);
  return s.b(Code::FromHalf, s.b(cuts ? Code::ToHalfTowardZero : Code::ToHalf, value));
}

Value of_one(const Step& s, Value x, const Type& from) {
  using enum Op;
  ir::Builder& b = s.b;
  const Width width = b.width_of(x), to = width_for(s.scalar());
  switch (s.each.op) {
    case OpConvertFToU: return b.convert(Code::FToU, x, to);
    case OpConvertFToS: return b.convert(Code::FToI, x, to);
    case OpConvertSToF: return b.convert(Code::IToF, signed_value(b, x, from), to);
    case OpConvertUToF: return b.convert(Code::UToF, x, to);
    case OpSConvert: return resized(b, signed_value(b, x, from), to, /*is_signed=*/true);
    case OpFConvert: return convert_float(s, x);
    case OpQuantizeToF16: {
      const Value half = ir::round_to_half(b, x),
                  is_tiny = b(Code::FLt, b(Code::FAbs, half), b.real(0x1p-14));
      return b.select(is_tiny, b(Code::And, x, b.word(1U << 31)), half);
    }
    case OpSNegate: return b(Code::Sub, b.constant(0, width), x);
    case OpFNegate: return b(Code::FNeg, x);
    case OpIsNan: return ir::is_nan(b, x);
    case OpIsInf: return b(Code::FEq, b(Code::FAbs, x), b.real(INFINITY, width));
    case OpLogicalNot:
    case OpNot: return ir::logical_not(b, x);
    case OpBitReverse:
      return from.bits < 32 ? b(Code::UShr, b(Code::ReverseBits, x), b.word(32 - from.bits))
                            : b(Code::ReverseBits, x);
    case OpBitCount: return resized(b, b(Code::CountBits, x), to);
    default: return resized(b, x, to);
  }
}

Value of_two(const Step& s, Value x, Value y) {
  using enum Code;
  ir::Builder& b = s.b;
  if (s.each.op == Op::OpFMod) return b(FSub, x, b(FMul, y, b(Floor, b(FDiv, x, y))));
  if (s.each.op == Op::OpSMod) {
    y = signed_value(b, y, s.scalar());
    const Value zero = b.constant(0, b.width_of(x)),
                rest = b(Rem, signed_value(b, x, s.scalar()), y);
    const Value differs = b(Lt, b(Xor, rest, y), zero);
    const Value is_short = b(And, differs, b(Ne, rest, zero));
    return b(Add, rest, b.select(is_short, y, zero));
  }
  const Value is_less = b(FLt, x, y), is_apart = b(Or, is_less, b(FLt, y, x));
  return s.each.op == Op::OpFOrdNotEqual ? is_apart : ir::logical_not(b, is_apart);
}

// Unlike Direct3D's, a field can be as wide as its value.
Parts bit_field(const Step& s) {
  using enum Code;
  ir::Builder& b = s.b;
  const bool inserts = s.each.op == Op::OpBitFieldInsert;
  const Width width = width_for(s.scalar());
  const Held base = s.in(0), inserted = inserts ? s.in(1) : base;
  const Value one = b.constant(1, width), bits = b.constant(width == Width::Wide ? 64 : 32, width),
              first = resized(b, s.in(1 + inserts)[0], width),
              count = resized(b, s.in(2 + inserts)[0], width);
  // A field that reaches past the top is undefined. A shift by too much, which wraps, says so.
  const Value offset = b.select(b(ULe, b(Add, first, count), bits), first, b(Add, first, bits));
  const Value is_part = b(ULt, count, bits);
  const Value mask = b(Sub, b.select(is_part, b(Shl, one, count), b.constant(0, width)), one);
  return s.for_each_part([&](size_t i) {
    if (inserts) {
      const Value changes = b(Xor, base[i], b(Shl, inserted[i], offset));
      return fitted(b, b(Xor, base[i], b(And, changes, b(Shl, mask, offset))), s.scalar());
    }
    const Value field = b(And, b(UShr, base[i], offset), mask);
    if (s.each.op == Op::OpBitFieldUExtract) return field;
    const Value sign = b(Xor, mask, b(UShr, mask, one));
    return fitted(b, b(Sub, b(Xor, field, sign), sign), s.scalar());
  });
}

// The low halves of all components come first.
Parts with_overflow(const Step& s) {
  using enum Code;
  ir::Builder& b = s.b;
  const Held x = s.in(0), y = s.in(1);
  const Op op = s.each.op;
  const bool multiplies = op >= Op::OpUMulExtended;
  if (multiplies && x.scalar().bits != 32)
    return s.lacking("extended products that are not of 32 bits");
  Parts low, high;
  for (size_t i = 0; i < x.parts.size(); ++i) {
    low.push_back(fitted(b,
                         b(multiplies              ? Mul
                           : op == Op::OpIAddCarry ? Add
                                                   : Sub,
                           x[i], y[i]),
                         x.scalar()));
    if (multiplies) {
      high.push_back(b(op == Op::OpSMulExtended ? MulHigh : UMulHigh, x[i], y[i]));
      continue;
    }
    const Value carries = op == Op::OpIAddCarry ? b(ULt, low[i], x[i]) : b(ULt, x[i], y[i]);
    high.push_back(resized(b, b(And, carries, b.word(1)), b.width_of(x[i])));
  }
  low.insert(low.end(), high.begin(), high.end());
  return low;
}

}  // namespace

Value to_half(Lowering& l, Value value) {
  return l.b(l.cuts_halves ? Code::ToHalfTowardZero : Code::ToHalf, value);
}

std::optional<Parts> lower_arithmetic(const Step& s) {
  using enum Op;
  const Op op = s.each.op;
  if (const PlainRule* rule = plain_rule(op)) return apply_rule(s, *rule);
  if (op >= OpBitFieldInsert && op <= OpBitFieldUExtract) return bit_field(s);
  if (op >= OpIAddCarry && op <= OpSMulExtended) return with_overflow(s);
  if (op == OpFMod || op == OpSMod || op == OpFOrdNotEqual || op == OpFUnordEqual) {
    const Held x = s.in(0), y = s.in(1);
    return s.for_each_part(
        [&](size_t i) { return fitted(s.b, of_two(s, x[i], y[i]), s.scalar()); });
  }
  constexpr std::array kOfOne{OpConvertUToPtr, OpSNegate, OpFNegate,    OpIsNan,   OpIsInf,
                              OpLogicalNot,    OpNot,     OpBitReverse, OpBitCount};
  if ((op < OpConvertFToU || op > OpConvertPtrToU) && !std::ranges::contains(kOfOne, op))
    return std::nullopt;
  const Held x = s.in(0);
  return s.for_each_part(
      [&](size_t i) { return fitted(s.b, of_one(s, x[i], x.scalar()), s.scalar()); });
}

}  // namespace fp::vk::spirv
