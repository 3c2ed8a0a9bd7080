// Lowers the instructions that compute from registers alone.
#include <functional>

#include "d3d12/shader/dxbc_lowering.h"
#include "ir/compounds.h"

namespace fp::dxbc {
namespace {

using ir::Code;
using ir::Value;
using ir::Width;

class Arithmetic {
 public:
  Arithmetic(const Instruction& instruction, Registers& registers, ir::Builder& builder)
      : in_(instruction), r_(registers), b_(builder) {}

  bool lower() { return of_floats() || of_integers() || with_two_results() || of_doubles(); }

 private:
  // Gives a lane of the sources, which are counted from 0.
  using Sources = std::function<Value(size_t)>;

  Registers::Lanes lanes(uint8_t mask, size_t first_source, const auto& compute) {
    Registers::Lanes values{};
    for (uint32_t lane = 0; lane < values.size(); ++lane) {
      if (mask >> lane & 1)
        values[lane] =
            compute(Sources([&](size_t source) { return r_.read(first_source + source, lane); }));
    }
    return values;
  }

  bool each(const std::function<Value(const Sources&)>& compute) {
    r_.write(0, lanes(r_.mask(0), 1, compute), in_.facts().gives);
    return true;
  }

  bool unary(Code code) {
    return each([&](auto& s) { return b_(code, s(0)); });
  }
  bool binary(Code code) {
    return each([&](auto& s) { return b_(code, s(0), s(1)); });
  }
  bool swapped(Code code) {
    return each([&](auto& s) { return b_(code, s(1), s(0)); });
  }

  bool slope(ir::Slope slope) {
    return each([&](auto& s) {
      return b_.add({.code = Code::Derivative,
                     .width = Width::Word,
                     .mode = std::to_underlying(slope),
                     .operands = {s(0)}});
    });
  }

  bool dot(uint32_t count) {
    std::vector<Value> first, second;
    for (uint32_t lane = 0; lane < count; ++lane) {
      first.push_back(r_.read(1, lane));
      second.push_back(r_.read(2, lane));
    }
    return each([sum = ir::dot_product(b_, first, second)](auto&) { return sum; });
  }

  bool of_floats() {
    using enum Opcode;
    switch (in_.opcode) {
      case Mov: return each([](auto& s) { return s(0); });
      case Movc: return each([&](auto& s) { return b_.select(s(0), s(1), s(2)); });
      case Add: return binary(Code::FAdd);
      case Mul: return binary(Code::FMul);
      case Div: return binary(Code::FDiv);
      case Mad:
        return each([&](auto& s) { return b_(Code::FAdd, b_(Code::FMul, s(0), s(1)), s(2)); });
      case Min: return binary(Code::FMin);
      case Max: return binary(Code::FMax);
      case Dp2: return dot(2);
      case Dp3: return dot(3);
      case Dp4: return dot(4);
      case Eq: return binary(Code::FEq);
      case Ne: return binary(Code::FNe);
      case Lt: return binary(Code::FLt);
      case Ge: return swapped(Code::FLe);
      case Exp: return unary(Code::Exp2);
      case Log: return unary(Code::Log2);
      case Frc: return unary(Code::Fraction);
      case Sqrt: return unary(Code::Sqrt);
      case Rsq: return unary(Code::Rsqrt);
      case Rcp: return each([&](auto& s) { return b_(Code::FDiv, b_.real(1), s(0)); });
      case RoundNe: return unary(Code::Round);
      case RoundNi: return unary(Code::Floor);
      case RoundPi: return unary(Code::Ceil);
      case RoundZ: return unary(Code::Trunc);
      case Ftoi: return unary(Code::FToI);
      case Ftou: return unary(Code::FToU);
      case F32tof16: return unary(Code::ToHalfTowardZero);
      case DerivRtx:
      case DerivRtxCoarse: return slope(ir::Slope::CoarseX);
      case DerivRty:
      case DerivRtyCoarse: return slope(ir::Slope::CoarseY);
      case DerivRtxFine: return slope(ir::Slope::FineX);
      case DerivRtyFine: return slope(ir::Slope::FineY);
      default: return false;
    }
  }

  bool of_integers() {
    using enum Opcode;
    switch (in_.opcode) {
      case And: return binary(Code::And);
      case Or: return binary(Code::Or);
      case Xor: return binary(Code::Xor);
      case Not: return each([&](auto& s) { return ir::logical_not(b_, s(0)); });
      case Iadd: return binary(Code::Add);
      case Ineg: return each([&](auto& s) { return b_(Code::Sub, b_.word(0), s(0)); });
      case Imad:
      case Umad:
        return each([&](auto& s) { return b_(Code::Add, b_(Code::Mul, s(0), s(1)), s(2)); });
      case Imin: return binary(Code::Min);
      case Imax: return binary(Code::Max);
      case Umin: return binary(Code::UMin);
      case Umax: return binary(Code::UMax);
      case Ieq: return binary(Code::Eq);
      case Ine: return binary(Code::Ne);
      case Ilt: return binary(Code::Lt);
      case Ige: return swapped(Code::Le);
      case Ult: return binary(Code::ULt);
      case Uge: return swapped(Code::ULe);
      case Ishl: return binary(Code::Shl);
      case Ishr: return binary(Code::Shr);
      case Ushr: return binary(Code::UShr);
      case Itof: return unary(Code::IToF);
      case Utof: return unary(Code::UToF);
      case F16tof32: return unary(Code::FromHalf);
      case Countbits: return unary(Code::CountBits);
      case Bfrev: return unary(Code::ReverseBits);
      case FirstbitLo: return unary(Code::LowestBit);
      case FirstbitHi:
      case FirstbitShi:
        return each(
            [&](auto& s) { return ir::first_high_bit(b_, s(0), in_.opcode == FirstbitShi); });
      case Ubfe:
      case Ibfe:
        return each(
            [&](auto& s) { return ir::extract_bits(b_, s(0), s(1), s(2), in_.opcode == Ibfe); });
      case Bfi: return each([&](auto& s) { return ir::insert_bits(b_, s(0), s(1), s(2), s(3)); });
      case Msad: return each([&](auto& s) { return ir::masked_distance(b_, s(0), s(1), s(2)); });
      case CheckAccessFullyMapped: return each([](auto& s) { return s(0); });
      default: return false;
    }
  }

  // Both are worked out before either is written, since a source may be one of them.
  bool both(const auto& first, const auto& second) {
    const Registers::Lanes firsts = lanes(r_.mask(0), 2, first),
                           seconds = lanes(r_.mask(1), 2, second);
    r_.write(0, firsts, in_.facts().gives);
    r_.write(1, seconds, in_.facts().gives);
    return true;
  }

  bool with_two_results() {
    using enum Opcode;
    const auto of_one = [&](Code code) {
      return [this, code](const Sources& s) { return b_(code, s(0)); };
    };
    const auto of_two = [&](Code code) {
      return [this, code](const Sources& s) { return b_(code, s(0), s(1)); };
    };
    const auto is_below = [&](Value a, Value b) {
      return b_(Code::And, b_(Code::ULt, a, b), b_.word(1));
    };
    switch (in_.opcode) {
      case Sincos: return both(of_one(Code::Sin), of_one(Code::Cos));
      case Udiv: return both(of_two(Code::UDiv), of_two(Code::URem));
      case Imul: return both(of_two(Code::MulHigh), of_two(Code::Mul));
      case Umul: return both(of_two(Code::UMulHigh), of_two(Code::Mul));
      case Uaddc:
        return both(of_two(Code::Add),
                    [&](const Sources& s) { return is_below(b_(Code::Add, s(0), s(1)), s(0)); });
      case Usubb:
        return both(of_two(Code::Sub), [&](const Sources& s) { return is_below(s(0), s(1)); });
      case Swapc:
        return both([&](const Sources& s) { return b_.select(s(0), s(2), s(1)); },
                    [&](const Sources& s) { return b_.select(s(0), s(1), s(2)); });
      default: return false;
    }
  }

  bool to_doubles(const std::function<Value(uint32_t pair)>& compute) {
    std::array<Value, 2> values{};
    for (uint32_t pair = 0; pair < values.size(); ++pair) {
      if (r_.mask(0) >> 2 * pair & 3) values[pair] = compute(pair);
    }
    r_.write_doubles(0, values);
    return true;
  }

  // The first lane that is written takes the first pair.
  bool from_doubles(const std::function<Value(uint32_t pair)>& compute) {
    return each([&, written = 0U](auto&) mutable { return compute(std::min(written++, 1U)); });
  }

  bool of_doubles() {
    using enum Opcode;
    const auto s = [&](size_t source, uint32_t pair) { return r_.read_double(1 + source, pair); };
    const auto of_two = [&](Code code) {
      return [=, this](uint32_t pair) { return b_(code, s(0, pair), s(1, pair)); };
    };
    const auto narrowed = [&](Code code) {
      return from_doubles([&](uint32_t pair) { return b_.convert(code, s(0, pair), Width::Word); });
    };
    const auto widened = [&](Code code) {
      return to_doubles(
          [&](uint32_t pair) { return b_.convert(code, r_.read(1, pair), Width::Wide); });
    };
    switch (in_.opcode) {
      case Dadd: return to_doubles(of_two(Code::FAdd));
      case Dmul: return to_doubles(of_two(Code::FMul));
      case Ddiv: return to_doubles(of_two(Code::FDiv));
      case Dmin: return to_doubles(of_two(Code::FMin));
      case Dmax: return to_doubles(of_two(Code::FMax));
      case Dmov: return to_doubles([&](uint32_t pair) { return s(0, pair); });
      case Dmovc:
        return to_doubles(
            [&](uint32_t pair) { return b_.select(r_.read(1, pair), s(1, pair), s(2, pair)); });
      case Drcp:
        return to_doubles(
            [&](uint32_t pair) { return b_(Code::FDiv, b_.real(1, Width::Wide), s(0, pair)); });
      case Dfma:
        return to_doubles([&](uint32_t pair) {
          return b_.add({.code = Code::Fma,
                         .width = Width::Wide,
                         .operands = {s(0, pair), s(1, pair), s(2, pair)}});
        });
      case Deq: return from_doubles(of_two(Code::FEq));
      case Dne: return from_doubles(of_two(Code::FNe));
      case Dlt: return from_doubles(of_two(Code::FLt));
      case Dge:
        return from_doubles([&](uint32_t pair) { return b_(Code::FLe, s(1, pair), s(0, pair)); });
      case Dtof: return narrowed(Code::FToF);
      case Dtoi: return narrowed(Code::FToI);
      case Dtou: return narrowed(Code::FToU);
      case Ftod: return widened(Code::FToF);
      case Itod: return widened(Code::IToF);
      case Utod: return widened(Code::UToF);
      default: return false;
    }
  }

  const Instruction& in_;
  Registers& r_;
  ir::Builder& b_;
};

}  // namespace

bool lower_arithmetic(const Instruction& instruction, Registers& registers, ir::Builder& builder) {
  return Arithmetic(instruction, registers, builder).lower();
}

}  // namespace fp::dxbc
