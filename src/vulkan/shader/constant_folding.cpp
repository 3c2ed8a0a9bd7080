// Works out OpSpecConstantOp, on which the length of an array or the size of a group may rest.
#include <algorithm>
#include <bit>

#include "base/error.h"
#include "vulkan/shader/declarations.h"

namespace fp::vk::spirv {
namespace {

std::optional<uint64_t> folded_division(Op op, uint64_t a, uint64_t b, uint32_t bits) {
  const int64_t x = with_sign(a, bits), y = with_sign(b, bits);
  if (b == 0) return std::nullopt;
  if (op == Op::OpUDiv) return a / b;
  if (op == Op::OpUMod) return a % b;
  if (op == Op::OpSDiv) return y == -1 ? 0 - a : x / y;
  const int64_t rest = y == -1 ? 0 : x % y;
  return op == Op::OpSMod && rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

std::optional<uint64_t> folded_float(uint64_t a, uint32_t bits, uint32_t to) {
  const double value = bits == 64   ? std::bit_cast<double>(a)
                       : bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(a))
                                    : half_value(a);
  if (to == 64) return std::bit_cast<uint64_t>(value);
  if (to == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::nullopt;
}

// `bits` are those of the first operand, and `to` of the result.
std::optional<uint64_t> folded_scalar(Op op, uint64_t a, uint64_t b, uint32_t bits, uint32_t to) {
  using enum Op;
  const int64_t x = with_sign(a, bits), y = with_sign(b, bits);
  if (op >= OpShiftRightLogical && op <= OpShiftLeftLogical && b >= bits) return std::nullopt;
  switch (op) {
    case OpSConvert: return x;
    case OpUConvert:
    case OpBitcast: return a;
    case OpFConvert: return folded_float(a, bits, to);
    case OpSNegate: return 0 - a;
    case OpNot:
    case OpLogicalNot: return ~a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return folded_division(op, a, b, bits);
    case OpShiftRightLogical: return a >> b;
    case OpShiftRightArithmetic: return x >> b;
    case OpShiftLeftLogical: return a << b;
    case OpBitwiseOr:
    case OpLogicalOr: return a | b;
    case OpBitwiseXor: return a ^ b;
    case OpBitwiseAnd:
    case OpLogicalAnd: return a & b;
    case OpIEqual:
    case OpLogicalEqual: return a == b;
    case OpINotEqual:
    case OpLogicalNotEqual: return a != b;
    case OpULessThan: return a < b;
    case OpSLessThan: return x < y;
    case OpUGreaterThan: return a > b;
    case OpSGreaterThan: return x > y;
    case OpULessThanEqual: return a <= b;
    case OpSLessThanEqual: return x <= y;
    case OpUGreaterThanEqual: return a >= b;
    case OpSGreaterThanEqual: return x >= y;
    default: return std::nullopt;
  }
}

uint64_t scalar_at(const Scalars& all, uint64_t index) {
  if (index >= all.size()) bad_input("one of its constants has too few parts");
  return all[index];
}

}  // namespace

std::optional<Scalars> fold_constant(const Instruction& each, const Declarations& declared) {
  using enum Op;
  const auto op = each.as<Op>(0);
  const size_t values = op == OpCompositeExtract ? 1 : op == OpSelect ? 3 : 2;
  std::vector<const Scalars*> in;
  for (size_t i = 1; i <= values; ++i) {
    if (!in.emplace_back(declared.constant(each[i < each.size() ? i : 1]))) return std::nullopt;
  }
  const Type &own = declared.type(each.type), &first = *declared.type_of(each[1]);
  Scalars out(own.scalars);
  const uint64_t start = op == OpCompositeExtract  ? piece_at(first, each.from(2)).first_scalar
                         : op == OpCompositeInsert ? piece_at(own, each.from(3)).first_scalar
                                                   : 0;
  for (size_t i = 0; i < out.size(); ++i) {
    if (op == OpCompositeExtract) {
      out[i] = scalar_at(*in[0], start + i);
    } else if (op == OpCompositeInsert) {
      out[i] = i - start < in[0]->size() ? scalar_at(*in[0], i - start) : scalar_at(*in[1], i);
    } else if (op == OpVectorShuffle) {
      const uint32_t from = each[3 + i];
      if (from == UINT32_MAX) continue;
      out[i] = from < in[0]->size() ? (*in[0])[from] : scalar_at(*in[1], from - in[0]->size());
    } else if (op == OpSelect) {
      out[i] = scalar_at(*in[scalar_at(*in[0], in[0]->size() == 1 ? 0 : i) ? 1 : 2], i);
    } else {
      const uint32_t to = own.innermost().bits;
      const std::optional<uint64_t> bits =
          folded_scalar(op, scalar_at(*in[0], i), scalar_at(*in[1], i), first.innermost().bits, to);
      if (!bits) return std::nullopt;
      out[i] = low_bits(*bits, to);
    }
  }
  return out;
}

}  // namespace fp::vk::spirv
