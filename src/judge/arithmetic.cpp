#include "judge/arithmetic.h"

#include <cfloat>
#include <numbers>

namespace fp::judge {
namespace {

using ir::Code;
using std::numbers::pi;

constexpr double kMostOptions = 8;

bool is_float(double value) {
  return std::abs(value) >= FLT_MIN ? static_cast<float>(value) == value : value == 0;
}

Bounds negated(Bounds value) {
  value.span = -value.span;
  value.trend.centre = -value.trend.centre;
  value.trend.slope = -value.trend.slope;
  return value;
}

// Rounding never changes a sign. It may flush what is tiny, and end at the greatest float.
double lowered(double value, double share, double size) {
  if (std::isinf(value)) return value;
  const double low = value - share * std::max(std::abs(value), size);
  if (value >= 0) return low < FLT_MIN ? std::copysign(0.0, value) : std::min<double>(low, FLT_MAX);
  return low < -FLT_MAX ? -INFINITY : low - 0x1p-149;
}

Bounds rounded(Span exact, double share, double terms, bool may_be_nan) {
  if (exact.is_empty()) return Bounds::of(NAN);
  terms = terms < FLT_MAX ? terms : 0;
  Bounds made = Bounds::within(
      {lowered(exact.least, share, terms), -lowered(-exact.most, share, terms)}, may_be_nan);
  made.terms = static_cast<float>(terms);
  return made;
}

double size_of(const Bounds& value) { return std::max<double>(value.terms, value.span.nearest()); }

// Infinity less infinity, or times zero, is left out.
Span hull_of(std::initializer_list<double> corners) {
  Span all = Span::none();
  for (const double corner : corners) {
    if (!std::isnan(corner)) all = all.with(corner);
  }
  return all;
}

// Of a function that rises or falls throughout its domain, and gives a NaN outside it.
Bounds monotone(const Bounds& value, Span domain, double (*function)(double), double share,
                double error = 0) {
  const Span inside{std::max(value.span.least, domain.least),
                    std::min(value.span.most, domain.most)};
  if (inside.is_empty()) return Bounds::of(NAN);
  return rounded(hull_of({function(inside.least), function(inside.most)}).widened(error), share, 0,
                 value.may_be_nan || inside != value.span);
}

Bounds compared(const Arithmetic::Operation& operation) {
  const Bounds &first = operation.operands[0], &second = operation.operands[1];
  const Span a = first.span, b = second.span;
  const bool is_normal = operation.code == Code::IsNormal;
  bool can_hold = false, can_fail = false;
  if (is_normal) {
    can_hold = !a.is_empty() && a.farthest() >= FLT_MIN && a.nearest() <= FLT_MAX;
    can_fail = a.nearest() < FLT_MIN || !a.is_finite();
  } else if (!a.is_empty() && !b.is_empty()) {
    const bool less = !operation.has_twins && a.least < b.most,
               greater = !operation.has_twins && a.most > b.least,
               equal = a.least <= b.most && b.least <= a.most;
    const auto outcomes = [&](bool on_less, bool on_equal, bool on_greater) {
      can_hold = (less && on_less) || (equal && on_equal) || (greater && on_greater);
      can_fail = (less && !on_less) || (equal && !on_equal) || (greater && !on_greater);
    };
    const Code code = operation.code;
    outcomes(code != Code::FEq, code == Code::FEq || code == Code::FLe, code == Code::FNe);
  }
  if (first.may_be_nan || (!is_normal && second.may_be_nan))
    (operation.code == Code::FNe ? can_hold : can_fail) = true;
  const bool holds =
      can_hold && can_fail ? operation.crossing.pick(0, 1, operation.likeliest) != 0 : can_hold;
  return Bounds::exactly(holds ? UINT32_MAX : 0);
}

}  // namespace

Bounds in_halves(Bounds value) {
  const auto down = [](double end) {
    constexpr double kLeastNormal = 0x1p-14, kGreatest = 65504;
    if (end == 0 || std::isinf(end)) return end;
    if (std::abs(end) > kGreatest) return end < 0 ? -static_cast<double>(INFINITY) : kGreatest;
    if (end > 0 && end < kLeastNormal) return 0.0;
    const double step = std::ldexp(1.0, std::max(std::ilogb(end), -14) - 10);
    return std::floor(end / step) * step;
  };
  if (value.is_real) value.span = {down(value.span.least), -down(-value.span.most)};
  value.trend = {};
  return value;
}

Bounds Arithmetic::converted(double value) const {
  return is_float(value) ? Bounds::of(value) : rounded({value, value}, p_.unit, 0, false);
}

Bounds Arithmetic::sum(const Bounds& a, const Bounds& b) const {
  const Span x = a.span, y = b.span;
  const double terms = size_of(a) + size_of(b);
  if (!a.is_finite() || !b.is_finite()) {
    if (x.is_empty() || y.is_empty()) return Bounds::of(NAN);
    return rounded(
        hull_of({x.least + y.least, x.most + y.most, x.least + y.most, x.most + y.least}), p_.unit,
        terms,
        a.may_be_nan || b.may_be_nan || std::isnan(x.least + y.most) ||
            std::isnan(x.most + y.least));
  }
  const Span exact = x + y;
  if (x.is_point() && y.is_point() && is_float(exact.least)) return Bounds::within(exact);
  if (x == Span{} || y == Span{}) return x == Span{} ? b : a;
  return rounded(exact, p_.unit, terms, false);
}

Bounds Arithmetic::difference(const Bounds& a, const Bounds& b) const { return sum(a, negated(b)); }

// A factor may be multiplied into the terms of the other.
Bounds Arithmetic::product(const Bounds& a, const Bounds& b) const {
  const Span x = a.span, y = b.span;
  const double terms = std::max(a.terms * y.nearest(), b.terms * x.nearest());
  if (!a.is_finite() || !b.is_finite()) {
    if (x.is_empty() || y.is_empty()) return Bounds::of(NAN);
    const bool meets_zero = (x.holds(0) && !y.is_finite()) || (y.holds(0) && !x.is_finite());
    Span all = hull_of({x.least * y.least, x.least * y.most, x.most * y.least, x.most * y.most});
    if (meets_zero && !(x.is_point() && y.is_point())) all = all.with(0);
    return rounded(all, p_.unit, terms, a.may_be_nan || b.may_be_nan || meets_zero);
  }
  const Span exact = x * y;
  if (exact.is_point() && is_float(exact.least)) return Bounds::within(exact);
  if (x == Span{1, 1} || y == Span{1, 1}) return x == Span{1, 1} ? b : a;
  return rounded(exact, p_.unit, terms, false);
}

Bounds Arithmetic::quotient(const Bounds& a, const Bounds& b) const {
  const Span x = a.span, y = b.span;
  if (x.is_empty() || y.is_empty()) return Bounds::of(NAN);
  if (y == Span{1, 1} && !b.may_be_nan) return a;
  const bool may_be_nan = a.may_be_nan || b.may_be_nan || (x.holds(0) && y.holds(0)) ||
                          (!x.is_finite() && !y.is_finite());
  // Nothing makes a GPU keep the sign of a zero.
  if (y.holds(0) && (p_.is_lenient || std::signbit(y.least) != std::signbit(y.most)))
    return Bounds::within({-INFINITY, INFINITY}, may_be_nan);
  Span all = hull_of({x.least / y.least, x.least / y.most, x.most / y.least, x.most / y.most});
  // The reciprocal of so large a divisor is flushed.
  if (y.farthest() > 0x1p126) all = all.with(0);
  // Direct3D's `rcp` comes here too.
  const double share = x == Span{1, 1} ? std::max(p_.elementary, p_.division) : p_.division;
  return rounded(all, share, a.terms / y.farthest(), may_be_nan);
}

Bounds Arithmetic::least_of(const Bounds& a, const Bounds& b) {
  Span all = a.span.is_empty() || b.span.is_empty()
                 ? Span::none()
                 : Span{std::min(a.span.least, b.span.least), std::min(a.span.most, b.span.most)};
  if (a.may_be_nan) all = all.with(b.span);
  if (b.may_be_nan) all = all.with(a.span);
  return Bounds::within(all, a.may_be_nan && b.may_be_nan);
}

Bounds Arithmetic::greatest_of(const Bounds& a, const Bounds& b) {
  return negated(least_of(negated(a), negated(b)));
}

Bounds Arithmetic::clamped(const Bounds& value, double least, double most) {
  const Span inside = value.span.is_empty() ? value.span : value.span.clamped(least, most);
  return Bounds::within(value.may_be_nan ? inside.with(0) : inside);
}

// `shift` is in quarters of a turn.
Bounds Arithmetic::sine(const Bounds& angle, double shift) const {
  if (angle.span.is_empty()) return angle;
  const double size = angle.span.farthest();
  if (std::isinf(size) || (size > p_.sine_range && p_.is_lenient))
    return Bounds::within(Span{-1, 1}.widened(p_.sine), angle.may_be_nan || std::isinf(size));
  // Taking whole turns off a large angle rounds it once more.
  const Span x = angle.span.widened(size > p_.sine_range ? 2 * size * p_.unit : 0) + shift * pi / 2;
  Span all = hull_of({std::sin(x.least), std::sin(x.most)});
  for (const double peak : {1.0, -1.0}) {
    if (!((x + -peak * pi / 2) * (0.5 / pi)).whole_within(0).is_empty()) all = all.with(peak);
  }
  return Bounds::within(all.widened(p_.sine), angle.may_be_nan);
}

Bounds Arithmetic::elementary(Code code, const Bounds& a) const {
  constexpr Span kAll{-INFINITY, INFINITY}, kPositive{0, INFINITY};
  constexpr double kArcShare = 0x1p-11;
  // The error of a power grows with its exponent, up to where the result leaves the floats.
  const double exponent = std::min(a.span.farthest(), 150.0);
  const double power = p_.elementary * (p_.is_vulkan || p_.is_lenient ? 0.75 + exponent / 2 : 1);
  const double arc = std::max(kArcShare, 2 * p_.elementary);
  // These are worked out from powers of e.
  const double hyperbolic = p_.elementary * (2 + exponent);
  switch (code) {
    case Code::Sqrt: return monotone(a, kPositive, std::sqrt, p_.root);
    case Code::Rsqrt:
      return monotone(
          a, kPositive, [](double x) { return 1 / std::sqrt(std::abs(x)); }, p_.elementary);
    case Code::Exp2:
      return monotone(a, kAll, [](double x) { return std::exp2(std::min(x, 200.0)); }, power);
    case Code::Log2: {
      const bool is_near_one = a.span.most >= 0.5 && a.span.least <= 2;
      return monotone(a, kPositive, std::log2, p_.elementary,
                      !is_near_one   ? 0
                      : p_.in_halves ? p_.sine
                                     : p_.elementary);
    }
    case Code::Sin: return sine(a, 0);
    case Code::Cos: return sine(a, 1);
    case Code::Tan: return quotient(sine(a, 0), sine(a, 1));
    case Code::Asin: return monotone(a, {-1, 1}, std::asin, arc, p_.sine);
    case Code::Acos: return monotone(a, {-1, 1}, std::acos, arc, p_.sine);
    case Code::Atan: return monotone(a, kAll, std::atan, arc, p_.is_vulkan ? 0 : p_.sine);
    case Code::Sinh: return monotone(a, kAll, std::sinh, hyperbolic, hyperbolic);
    case Code::Cosh:
      return monotone(a.span.is_empty()
                          ? a
                          : Bounds::within({a.span.nearest(), a.span.farthest()}, a.may_be_nan),
                      kAll, std::cosh, hyperbolic);
    default: return monotone(a, kAll, std::tanh, 2 * hyperbolic, hyperbolic);
  }
}

// Those that jump at whole numbers. Where there are many steps to choose from, all are kept at
// once.
Bounds Arithmetic::stepped(const Operation& operation) const {
  const Bounds& a = operation.operands[0];
  if (a.span.is_empty()) return a;
  const Code code = operation.code;
  const auto step_of = [code](double x) {
    return code == Code::Ceil    ? std::ceil(x)
           : code == Code::Trunc ? std::trunc(x)
           : code == Code::Round ? std::nearbyint(x)
                                 : std::floor(x);
  };
  Span steps = code == Code::Round && p_.is_vulkan
                   ? a.span.whole_within(0.5)
                   : Span{step_of(a.span.least), step_of(a.span.most)};
  const bool has_few =
      a.span.is_finite() && steps.most - steps.least < (code == Code::Fraction ? 2 : 3);
  if (has_few) {
    const double step = operation.crossing.pick(steps.least, steps.most, step_of(a.span.middle()));
    steps = {step, step};
  }
  if (code != Code::Fraction) return Bounds::within(steps, a.may_be_nan);
  if (!has_few) return Bounds::within({0, 1}, !a.is_finite());
  const Span rest = (a.span + -steps.least).clamped(0, 1);
  // Only a negative number's fraction is rounded.
  return Bounds::within(steps.least >= 0 || (rest.is_point() && is_float(rest.least))
                            ? rest
                            : rest.widened(p_.unit).clamped(0, 1),
                        a.may_be_nan);
}

Bounds Arithmetic::whole(const Operation& operation) const {
  const Bounds& a = operation.operands[0];
  const Span range =
      operation.code == Code::FToI ? Span{INT32_MIN, INT32_MAX} : Span{0, UINT32_MAX};
  if (p_.leaves_undefined() &&
      (a.may_be_nan || a.span.least <= range.least - 1 || a.span.most >= range.most + 1))
    return Bounds::unknown(Doubt::Undefined);
  const Span inside = clamped(a, range.least, range.most).span;
  const Span steps{std::trunc(inside.least), std::trunc(inside.most)};
  if (steps.most - steps.least >= kMostOptions) return Bounds::unknown(Doubt::Ways);
  return Bounds::exactly(static_cast<uint32_t>(static_cast<int64_t>(
      operation.crossing.pick(steps.least, steps.most, std::trunc(inside.middle())))));
}

Bounds Arithmetic::apply(const Operation& operation) const {
  const auto& [a, b, c] = operation.operands;
  switch (operation.code) {
    case Code::FAdd: return sum(a, b);
    case Code::FSub: return operation.has_twins && a.is_finite() ? Bounds::of(0) : difference(a, b);
    case Code::FMul: {
      Bounds made = product(a, b);
      if (operation.has_twins) made.span.least = std::max(made.span.least, 0.0);
      return made;
    }
    case Code::FDiv: return quotient(a, b);
    case Code::FRem: {
      const Bounds times = stepped(
          {.code = Code::Trunc, .operands = {quotient(a, b)}, .crossing = operation.crossing});
      return difference(a, product(b, times));
    }
    case Code::Fma: return sum(product(a, b), c);
    case Code::FMin: return least_of(a, b);
    case Code::FMax: return greatest_of(a, b);
    case Code::FNeg: return negated(a);
    case Code::FAbs:
      return a.span.is_empty()
                 ? a
                 : Bounds::within({a.span.nearest(), a.span.farthest()}, a.may_be_nan);
    case Code::Saturate: return clamped(a, 0, 1);
    case Code::FToF:
      return a.is_point() ? converted(a.span.least) : rounded(a.span, p_.unit, 0, a.may_be_nan);
    case Code::FToI:
    case Code::FToU: return whole(operation);
    default:
      return operation.code >= Code::FEq        ? compared(operation)
             : operation.code >= Code::Fraction ? stepped(operation)
                                                : elementary(operation.code, a);
  }
}

}  // namespace fp::judge
