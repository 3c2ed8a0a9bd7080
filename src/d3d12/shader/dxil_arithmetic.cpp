// Lowers the operations of dx.op that compute from their arguments alone, or from other lanes'.
#include <cmath>

#include "base/error.h"
#include "d3d12/shader/dxil_lowering.h"
#include "ir/compounds.h"

namespace fp::dxil {
namespace {

using ir::Code;
using ir::Value;
using ir::Width;

// Those that are one operation of the IR, on one argument or on two.
std::optional<Code> same_in_ir(Intrinsic which) {
  using enum Intrinsic;
  static const std::map<Intrinsic, Code> kSame{{FAbs, Code::FAbs},
                                               {Saturate, Code::Saturate},
                                               {Cos, Code::Cos},
                                               {Sin, Code::Sin},
                                               {Tan, Code::Tan},
                                               {Acos, Code::Acos},
                                               {Asin, Code::Asin},
                                               {Atan, Code::Atan},
                                               {Hcos, Code::Cosh},
                                               {Hsin, Code::Sinh},
                                               {Htan, Code::Tanh},
                                               {Exp, Code::Exp2},
                                               {Frc, Code::Fraction},
                                               {Log, Code::Log2},
                                               {Sqrt, Code::Sqrt},
                                               {Rsqrt, Code::Rsqrt},
                                               {RoundNearest, Code::Round},
                                               {RoundDown, Code::Floor},
                                               {RoundUp, Code::Ceil},
                                               {RoundTowardZero, Code::Trunc},
                                               {Countbits, Code::CountBits},
                                               {FirstbitLo, Code::LowestBit},
                                               {FMax, Code::FMax},
                                               {FMin, Code::FMin},
                                               {IMax, Code::Max},
                                               {IMin, Code::Min},
                                               {UMax, Code::UMax},
                                               {UMin, Code::UMin},
                                               {LegacyF32ToF16, Code::ToHalfTowardZero},
                                               {LegacyF16ToF32, Code::FromHalf}};
  const auto found = kSame.find(which);
  return found == kSame.end() ? std::nullopt : std::optional(found->second);
}

Value byte_of(ir::Builder& b, Value packed, uint32_t index, bool is_signed) {
  return b(is_signed ? Code::Shr : Code::UShr, b(Code::Shl, packed, b.word(24 - 8 * index)),
           b.word(24));
}

Value high_bit(IntrinsicCall& c) {
  ir::Builder& b = c.b;
  const bool is_signed = c.which == Intrinsic::FirstbitSHi;
  const Value found = ir::first_high_bit(
      b, is_signed ? c.v.with_sign(c.arg(0), c.arg_type(0)) : c.arg(0), is_signed);
  const uint32_t bits = c.arg_type(0).bits();
  return bits >= 32 ? found
                    : b.select(b(Code::Lt, found, b.word(0)), found,
                               b(Code::Sub, found, b.word(32 - bits)));
}

Value packed_bytes(IntrinsicCall& c) {
  enum Mode : uint8_t { Truncates, ClampsUnsigned, ClampsSigned };
  ir::Builder& b = c.b;
  Value all = b.word(0);
  for (uint32_t i = 0; i < 4; ++i) {
    Value byte = c.v.with_sign(c.arg(1 + i), c.arg_type(1));
    if (const bool is_signed = c.fixed(0) == ClampsSigned; c.fixed(0) != Truncates)
      byte = b(Code::Min, b(Code::Max, byte, b.word(is_signed ? INT8_MIN : 0)),
               b.word(is_signed ? INT8_MAX : UINT8_MAX));
    all = b(Code::Or, all, b(Code::Shl, b(Code::And, byte, b.word(UINT8_MAX)), b.word(8 * i)));
  }
  return all;
}

std::optional<Value> one_result(IntrinsicCall& c) {
  using enum Intrinsic;
  ir::Builder& b = c.b;
  if (const std::optional<Code> code = same_in_ir(c.which)) {
    const auto arg = [&](size_t index) {
      return c.which == IMax || c.which == IMin ? c.v.with_sign(c.arg(index), c.arg_type(index))
                                                : c.arg(index);
    };
    return c.which >= FMax && c.which <= UMin ? b(*code, arg(0), arg(1)) : b(*code, arg(0));
  }
  const auto magnitude_is = [&](Code test) {
    return b(test, b(Code::FAbs, c.arg(0)), b.real(INFINITY, b.width_of(c.arg(0))));
  };
  switch (c.which) {
    case IsNan: return ir::is_nan(b, c.arg(0));
    case IsInf: return magnitude_is(Code::FEq);
    case IsFinite: return magnitude_is(Code::FLt);
    case IsNormal:
      return c.arg_type(0).code == HalfType
                 ? b(Code::And, magnitude_is(Code::FLt),
                     b(Code::FLe, b.real(0x1p-14), b(Code::FAbs, c.arg(0))))
                 : b(Code::IsNormal, c.arg(0));
    case Bfrev: {
      const Value reversed = b(Code::ReverseBits, c.arg(0));
      return c.arg_type(0).bits() < 32 ? b(Code::UShr, reversed, b.word(32 - c.arg_type(0).bits()))
                                       : reversed;
    }
    case FirstbitHi:
    case FirstbitSHi: return high_bit(c);
    case FMad: return b(Code::FAdd, b(Code::FMul, c.arg(0), c.arg(1)), c.arg(2));
    case Fma:
      return b.add({.code = Code::Fma, .width = b.width_of(c.arg(0)), .operands = c.args(0, 3)});
    case IMad:
    case UMad: return b(Code::Add, b(Code::Mul, c.arg(0), c.arg(1)), c.arg(2));
    case Msad: return ir::masked_distance(b, c.arg(0), c.arg(1), c.arg(2));
    case Ibfe:
    case Ubfe: return ir::extract_bits(b, c.arg(0), c.arg(1), c.arg(2), c.which == Ibfe);
    case Bfi: return ir::insert_bits(b, c.arg(0), c.arg(1), c.arg(2), c.arg(3));
    case Dot2:
    case Dot3:
    case Dot4: {
      const size_t count = 2 + std::to_underlying(c.which) - std::to_underlying(Dot2);
      return ir::dot_product(b, c.args(0, count), c.args(count, count));
    }
    case Dot2AddHalf:
      return b(Code::FAdd, c.arg(0), ir::dot_product(b, c.args(1, 2), c.args(3, 2)));
    case Dot4AddI8Packed:
    case Dot4AddU8Packed: {
      Value sum = c.arg(0);
      for (uint32_t i = 0; i < 4; ++i)
        sum = b(Code::Add, sum,
                b(Code::Mul, byte_of(b, c.arg(1), i, c.which == Dot4AddI8Packed),
                  byte_of(b, c.arg(2), i, c.which == Dot4AddI8Packed)));
      return sum;
    }
    case Pack4x8: return packed_bytes(c);
    case MakeDouble: return ir::join_words(b, c.arg(0), c.arg(1));
    case LegacyDoubleToFloat: return b.convert(Code::FToF, c.arg(0), Width::Word);
    case LegacyDoubleToSInt32: return b.convert(Code::FToI, c.arg(0), Width::Word);
    case LegacyDoubleToUInt32: return b.convert(Code::FToU, c.arg(0), Width::Word);
    case BitcastI16toF16:
    case BitcastF16toI16:
    case BitcastI32toF32:
    case BitcastF32toI32:
    case BitcastI64toF64:
    case BitcastF64toI64:
      return c.v.from_bits(c.v.to_bits(c.arg(0), c.arg_type(0)), c.result_type());
    default: return std::nullopt;
  }
}

Value across(IntrinsicCall& c, Code code, std::vector<Value> operands, uint8_t mode = 0) {
  return c.b.add({.code = code,
                  .width = c.b.width_of(operands[0]),
                  .mode = mode,
                  .operands = std::move(operands)});
}

Value combined(IntrinsicCall& c, Code code, ir::Combine combine, Value value,
               std::optional<Value> lanes = {}) {
  return across(c, code, {value, lanes.value_or(c.b.wide(UINT64_MAX))},
                std::to_underlying(combine));
}

// `kind` is 0 for a sum, then a product, the least and the greatest.
Value arithmetic_across(IntrinsicCall& c, Code code, uint32_t kind, bool is_signed,
                        std::optional<Value> lanes = {}) {
  using enum ir::Combine;
  const std::array all = c.result_type().is_float() ? std::array{FAdd, FMul, FMin, FMax}
                         : is_signed                ? std::array{Add, Mul, Min, Max}
                                                    : std::array{Add, Mul, UMin, UMax};
  return combined(c, code, all[kind % all.size()],
                  is_signed ? c.v.with_sign(c.arg(0), c.arg_type(0)) : c.arg(0), lanes);
}

std::optional<Value> one_across(IntrinsicCall& c) {
  using enum Intrinsic;
  using ir::Combine;
  constexpr std::array kBitwise{Combine::And, Combine::Or, Combine::Xor};
  ir::Builder& b = c.b;
  const auto quad_neighbour = [&](uint32_t flips) {
    return across(c, Code::QuadRead,
                  {c.arg(0), b(Code::Xor, b.system(ir::System::Lane), b.word(flips))});
  };
  const auto as_one = [&] { return b(Code::And, c.arg(0), b.word(1)); };
  switch (c.which) {
    case DerivCoarseX:
    case DerivCoarseY:
    case DerivFineX:
    case DerivFineY:
      return across(c, Code::Derivative, {c.arg(0)},
                    std::to_underlying(c.which) - std::to_underlying(DerivCoarseX));
    case WaveGetLaneIndex: return b.system(ir::System::Lane);
    case WaveGetLaneCount: return b.system(ir::System::LaneCount);
    case WaveIsFirstLane: {
      const Value lane = b.system(ir::System::Lane);
      return b(Code::Eq, across(c, Code::WaveFirst, {lane}), lane);
    }
    case WaveAnyTrue: return combined(c, Code::WaveReduce, Combine::Or, c.arg(0));
    case WaveAllTrue: return combined(c, Code::WaveReduce, Combine::And, c.arg(0));
    case WaveActiveAllEqual:
      return combined(c, Code::WaveReduce, Combine::And,
                      b(c.arg_type(0).is_float() ? Code::FEq : Code::Eq, c.arg(0),
                        across(c, Code::WaveFirst, {c.arg(0)})));
    case WaveReadLaneAt: return across(c, Code::WaveRead, c.args(0, 2));
    case WaveReadLaneFirst: return across(c, Code::WaveFirst, {c.arg(0)});
    case WaveActiveOp: return arithmetic_across(c, Code::WaveReduce, c.fixed(1), c.fixed(2) == 0);
    case WavePrefixOp: return arithmetic_across(c, Code::WavePrefix, c.fixed(1), c.fixed(2) == 0);
    case WaveActiveBit:
      return combined(c, Code::WaveReduce, kBitwise[c.fixed(1) % kBitwise.size()], c.arg(0));
    case WaveAllBitCount: return combined(c, Code::WaveReduce, Combine::Add, as_one());
    case WavePrefixBitCount: return combined(c, Code::WavePrefix, Combine::Add, as_one());
    case WaveMultiPrefixBitCount:
      return combined(c, Code::WavePrefix, Combine::Add, as_one(),
                      ir::join_words(b, c.arg(1), c.arg(2)));
    case WaveMultiPrefixOp: {
      const Value lanes = ir::join_words(b, c.arg(1), c.arg(2));
      const uint32_t kind = c.fixed(5);  // A sum, the three of bits, and a product.
      return kind - 1 < kBitwise.size()
                 ? combined(c, Code::WavePrefix, kBitwise[kind - 1], c.arg(0), lanes)
                 : arithmetic_across(c, Code::WavePrefix, kind != 0, /*is_signed=*/false, lanes);
    }
    case QuadReadLaneAt: return across(c, Code::QuadRead, c.args(0, 2));
    case QuadOp: return quad_neighbour(c.fixed(1) + 1);
    case QuadVote: {
      Value vote = c.arg(0);
      for (const uint32_t flips : {1, 2, 3})
        vote = b(c.fixed(1) == 0 ? Code::Or : Code::And, vote, quad_neighbour(flips));
      return vote;
    }
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Lowered> IntrinsicCall::as_arithmetic() {
  using enum Intrinsic;
  if (which == Newer || (call_.operands.size() > 1 && arg_type(0).code == VectorType))
    return std::nullopt;
  if (const std::optional<Value> value = one_result(*this))
    return Lowered{{v.narrowed(*value, result_type())}};
  const auto pair = [&](Code first, Code second) {
    return Lowered{{b(first, arg(0), arg(1)), b(second, arg(0), arg(1))}};
  };
  switch (which) {
    case IMul: return pair(Code::MulHigh, Code::Mul);
    case UMul: return pair(Code::UMulHigh, Code::Mul);
    case UDiv: return pair(Code::UDiv, Code::URem);
    case USubb: return pair(Code::Sub, Code::ULt);
    case UAddc: {
      const Value sum = b(Code::Add, arg(0), arg(1));
      return Lowered{{sum, b(Code::ULt, sum, arg(0))}};
    }
    case SplitDouble: {
      const auto [low, high] = ir::split_words(b, arg(0));
      return Lowered{{low, high}};
    }
    case Unpack4x8: {
      Lowered bytes;
      for (uint32_t i = 0; i < 4; ++i)
        bytes.parts.push_back(v.narrowed(byte_of(b, arg(1), i, fixed(0) != 0), result_type()));
      return bytes;
    }
    default: return std::nullopt;
  }
}

std::optional<Lowered> IntrinsicCall::as_wave_operation() {
  if (which == Intrinsic::Newer || (call_.operands.size() > 1 && arg_type(0).code == VectorType))
    return std::nullopt;
  if (const std::optional<Value> value = one_across(*this))
    return Lowered{{v.narrowed(*value, result_type())}};
  if (which != Intrinsic::WaveActiveBallot && which != Intrinsic::WaveMatch) return std::nullopt;
  Value lanes = 0;
  if (which == Intrinsic::WaveMatch) {
    lanes = b.add({.code = Code::WaveMatch, .width = Width::Wide, .operands = {arg(0)}});
  } else {
    const Value own = b(Code::Shl, b.wide(1),
                        b.convert(Code::ZeroExtend, b.system(ir::System::Lane), Width::Wide));
    lanes = combined(*this, Code::WaveReduce, ir::Combine::Or, b.select(arg(0), own, b.wide(0)));
  }
  const auto [low, high] = ir::split_words(b, lanes);
  return Lowered{{low, high, b.word(0), b.word(0)}};
}

}  // namespace fp::dxil
