// Lowers the mathematical functions of GLSL.std.450.
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

std::optional<Code> same_as(uint32_t function) {
  using enum Code;
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return Round;
    case GLSLstd450Trunc: return Trunc;
    case GLSLstd450FAbs: return FAbs;
    case GLSLstd450Floor: return Floor;
    case GLSLstd450Ceil: return Ceil;
    case GLSLstd450Fract: return Fraction;
    case GLSLstd450Sin: return Sin;
    case GLSLstd450Cos: return Cos;
    case GLSLstd450Tan: return Tan;
    case GLSLstd450Asin: return Asin;
    case GLSLstd450Acos: return Acos;
    case GLSLstd450Atan: return Atan;
    case GLSLstd450Sinh: return Sinh;
    case GLSLstd450Cosh: return Cosh;
    case GLSLstd450Tanh: return Tanh;
    case GLSLstd450Exp2: return Exp2;
    case GLSLstd450Log2: return Log2;
    case GLSLstd450Sqrt: return Sqrt;
    case GLSLstd450InverseSqrt: return Rsqrt;
    default: return std::nullopt;
  }
}

class GlslFunction {
 public:
  explicit GlslFunction(const Step& s) : s_(s), b_(s.b), function_(s.each[1]) {
    for (size_t i = 0; i < in_.size(); ++i) in_[i] = s.in(2 + i < s.each.size() ? 2 + i : 2);
    width_ = width_for(in_[0].scalar());
  }

  Parts run() {
    std::optional<Parts> parts = of_vectors();
    if (!parts) {
      parts = s_.for_each_part([&](size_t i) {
        const std::optional<Value> real = of_reals(in_[0][i], in_[1].spread(i), in_[2].spread(i));
        return real ? *real : of_integers(i);
      });
    }
    for (Value& part : *parts) part = fitted(b_, part, s_.scalar());
    return *parts;
  }

 private:
  using enum Code;

  Value real(double value) const { return b_.real(value, width_); }
  Value times(Value x, double factor) const { return b_(FMul, x, real(factor)); }
  Value logarithm(Value x) const { return times(b_(Log2, x), std::numbers::ln2); }
  Value is_negative(Value x) const { return b_(FLt, x, real(0)); }
  Value negated_if(Value condition, Value x) const { return b_.select(condition, b_(FNeg, x), x); }

  // The logarithm of x + sqrt(x * x + addend).
  Value area(Value x, double addend) const {
    return logarithm(b_(FAdd, x, b_(Sqrt, b_(FAdd, b_(FMul, x, x), real(addend)))));
  }

  Value angle_of(Value y, Value x) const {
    const Value acute = b_(Atan, b_(FAbs, b_(FDiv, y, x)));
    const Value obtuse = b_(FSub, real(std::numbers::pi), acute);
    const Value size = b_.select(is_negative(x), obtuse, acute);
    return negated_if(is_negative(y), size);
  }

  Value smooth_step(Value low, Value high, Value x) const {
    const Value range = b_(FSub, high, low), t = b_(Saturate, b_(FDiv, b_(FSub, x, low), range));
    const Value square = b_(FMul, t, t);
    return b_(FMul, square, b_(FSub, real(3), times(t, 2)));
  }

  std::optional<Value> of_reals(Value x, Value y, Value z) const {
    if (const std::optional<Code> code = same_as(function_)) return b_(*code, x);
    switch (function_) {
      case GLSLstd450FSign: {
        const Value unless_positive = b_.select(is_negative(x), real(-1), real(0));
        return b_.select(b_(FLt, real(0), x), real(1), unless_positive);
      }
      case GLSLstd450Radians: return times(x, std::numbers::pi / 180);
      case GLSLstd450Degrees: return times(x, 180 / std::numbers::pi);
      case GLSLstd450Asinh: {
        const Value size = area(b_(FAbs, x), 1);
        return negated_if(is_negative(x), size);
      }
      case GLSLstd450Acosh: return area(x, -1);
      case GLSLstd450Atanh: {
        const Value over = b_(FAdd, real(1), x);
        return times(logarithm(b_(FDiv, over, b_(FSub, real(1), x))), 0.5);
      }
      case GLSLstd450Atan2: return angle_of(x, y);
      case GLSLstd450Pow: return b_(Exp2, b_(FMul, y, b_(Log2, x)));
      case GLSLstd450Exp: return b_(Exp2, times(x, std::numbers::log2e));
      case GLSLstd450Log: return logarithm(x);
      case GLSLstd450FMin:
      case GLSLstd450NMin: return b_(FMin, x, y);
      case GLSLstd450FMax:
      case GLSLstd450NMax: return b_(FMax, x, y);
      case GLSLstd450FClamp:
      case GLSLstd450NClamp: return b_(FMin, b_(FMax, x, y), z);
      case GLSLstd450FMix: {
        const Value kept = b_(FMul, x, b_(FSub, real(1), z));
        return b_(FAdd, kept, b_(FMul, y, z));
      }
      case GLSLstd450Step: return b_.select(b_(FLt, y, x), real(0), real(1));
      case GLSLstd450SmoothStep: return smooth_step(x, y, z);
      case GLSLstd450Fma: return b_.add({.code = Fma, .width = width_, .operands = {x, y, z}});
      default: return std::nullopt;
    }
  }

  Value of_integers(size_t i) const {
    constexpr std::array kSigned{GLSLstd450SAbs, GLSLstd450SSign,  GLSLstd450SMin,
                                 GLSLstd450SMax, GLSLstd450SClamp, GLSLstd450FindSMsb};
    const bool is_signed = std::ranges::contains(kSigned, function_);
    const auto operand = [&](const Held& each) {
      return is_signed ? signed_value(b_, each[i], each.scalar()) : each[i];
    };
    const Value x = operand(in_[0]), y = operand(in_[1]), z = operand(in_[2]);
    const auto place = [&](Code which, Value in) {
      return resized(b_, b_(which, in), width_for(s_.scalar()), /*is_signed=*/true);
    };
    switch (function_) {
      case GLSLstd450SAbs: return b_(Max, x, b_(Sub, b_.constant(0, width_), x));
      case GLSLstd450SSign:
        return b_(Max, b_(Min, x, b_.constant(1, width_)), b_.constant(UINT64_MAX, width_));
      case GLSLstd450UMin: return b_(UMin, x, y);
      case GLSLstd450SMin: return b_(Min, x, y);
      case GLSLstd450UMax: return b_(UMax, x, y);
      case GLSLstd450SMax: return b_(Max, x, y);
      case GLSLstd450UClamp: return b_(UMin, b_(UMax, x, y), z);
      case GLSLstd450SClamp: return b_(Min, b_(Max, x, y), z);
      case GLSLstd450FindILsb: return place(LowestBit, x);
      case GLSLstd450FindUMsb: return place(HighestBit, x);
      case GLSLstd450FindSMsb:
        return place(HighestBit,
                     b_(Xor, x, b_(Shr, x, b_.constant(width_ == Width::Wide ? 63 : 31, width_))));
      default:
        return s_.l.lacking("the function " + name_of("GLSL.std.450", function_), s_.scalar())[0];
    }
  }

  Value dot(const Held& first, const Held& second) const {
    if (first.parts.empty() || first.parts.size() != second.parts.size())
      bad_input("its instruction {} has operands of different types", s_.each.number);
    return ir::dot_product(b_, first.parts, second.parts);
  }

  Value length_of(const Held& vector) const {
    return vector.parts.size() == 1 ? b_(FAbs, vector[0]) : b_(Sqrt, dot(vector, vector));
  }

  Parts refracted() const {
    const Held &ray = in_[0], &normal = in_[1];
    const Value ratio =
        b_.width_of(in_[2][0]) == width_ ? in_[2][0] : b_.convert(FToF, in_[2][0], width_);
    const Value cosine = dot(normal, ray), square = b_(FMul, ratio, ratio);
    const Value k =
        b_(FSub, real(1), b_(FMul, square, b_(FSub, real(1), b_(FMul, cosine, cosine))));
    const Value root = b_(Sqrt, k), along = b_(FAdd, b_(FMul, ratio, cosine), root);
    const Value is_reflected = is_negative(k);
    return s_.for_each_part([&](size_t i) {
      const Value bent = b_(FMul, along, normal[i]);
      return b_.select(is_reflected, real(0), b_(FSub, b_(FMul, ratio, ray[i]), bent));
    });
  }

  Parts split_at_point() const {
    Held wholes = in_[0];
    Parts fractions;
    for (Value& part : wholes.parts) {
      const Value x = std::exchange(part, b_(Trunc, part));
      // An infinity has no fraction.
      const Value rest = b_(FSub, x, part);
      fractions.push_back(b_.select(b_(FEq, x, part), real(0), rest));
    }
    if (function_ == GLSLstd450Modf) store_through(s_.l, in_[1], wholes);
    if (function_ != GLSLstd450Modf) std::ranges::copy(wholes.parts, std::back_inserter(fractions));
    return fractions;
  }

  std::optional<Parts> of_vectors() const {
    const Held &x = in_[0], &y = in_[1];
    switch (function_) {
      case GLSLstd450Modf:
      case GLSLstd450ModfStruct: return split_at_point();
      case GLSLstd450Determinant:
      case GLSLstd450MatrixInverse: {
        const size_t side = x.type->count;
        if (!x.type->is(Op::OpTypeMatrix) || x.parts.size() != side * side)
          bad_input("its instruction {} needs a square matrix", s_.each.number);
        if (function_ == GLSLstd450MatrixInverse) return inverse_of(b_, x.parts, side);
        return Parts{determinant_of(b_, x.parts, side)};
      }
      case GLSLstd450Length: return Parts{length_of(x)};
      case GLSLstd450Distance: {
        Held between = x;
        for (size_t i = 0; i < x.parts.size(); ++i) between.parts[i] = b_(FSub, x[i], y[i]);
        return Parts{length_of(between)};
      }
      case GLSLstd450Cross:
        return s_.for_each_part([&](size_t i) {
          const Value first = b_(FMul, x[(i + 1) % 3], y[(i + 2) % 3]);
          return b_(FSub, first, b_(FMul, y[(i + 1) % 3], x[(i + 2) % 3]));
        });
      case GLSLstd450Normalize: {
        const Value length = length_of(x);
        return s_.for_each_part([&](size_t i) { return b_(FDiv, x[i], length); });
      }
      case GLSLstd450FaceForward: {
        const Value is_turned = ir::logical_not(b_, is_negative(dot(in_[2], y)));
        return s_.for_each_part([&](size_t i) { return negated_if(is_turned, x[i]); });
      }
      case GLSLstd450Reflect: {
        const Value twice = times(dot(y, x), 2);
        return s_.for_each_part([&](size_t i) { return b_(FSub, x[i], b_(FMul, twice, y[i])); });
      }
      case GLSLstd450Refract: return refracted();
      default: return std::nullopt;
    }
  }

  const Step& s_;
  ir::Builder& b_;
  uint32_t function_;
  std::array<Held, 3> in_;  // The first stands in for those that it does not take.
  Width width_{};
};

}  // namespace

std::optional<Parts> lower_extended(const Step& s) {
  if (s.each.op != Op::OpExtInst) return std::nullopt;
  if (const std::string_view set = s.l.binary.imported_set(s.each[0]); set != "GLSL.std.450")
    return s.lacking(text("the instructions of {}", set));
  if (s.each[1] >= GLSLstd450InterpolateAtCentroid && s.each[1] <= GLSLstd450InterpolateAtOffset)
    return lower_interpolation(s);
  if (std::optional<Parts> parts = lower_packing(s)) return parts;
  return GlslFunction(s).run();
}

}  // namespace fp::vk::spirv
