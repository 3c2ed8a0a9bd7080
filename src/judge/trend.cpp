#include "judge/trend.h"

#include <cfloat>

namespace fp::judge {
namespace {

using ir::Code;

Trend trend_of(const Bounds& value) {
  return value.trend.source != 0
             ? value.trend
             : Trend{.centre = value.span.middle(), .rest = value.span.radius()};
}

Trend scaled(const Trend& trend, double factor) {
  return {trend.source, trend.centre * factor, trend.slope * factor, trend.rest * std::abs(factor)};
}

// Of two errors, the larger is kept apart.
Trend added(Trend a, Trend b) {
  if (std::abs(a.slope) < std::abs(b.slope)) std::swap(a, b);
  const bool is_shared = a.source == b.source;
  return {a.source, a.centre + b.centre, a.slope + (is_shared ? b.slope : 0),
          a.rest + b.rest + (is_shared ? 0 : std::abs(b.slope))};
}

Trend multiplied(const Trend& a, const Trend& b) {
  Trend made = added(scaled(a, b.centre), scaled(b, a.centre));
  made.centre = a.centre * b.centre;
  made.rest += a.radius() * b.radius();
  return made;
}

// It does not reach zero.
Trend inverted(const Trend& trend) {
  const double square = trend.centre * trend.centre, radius = trend.radius();
  Trend made = scaled(trend, -1 / square);
  made.centre = 1 / trend.centre;
  made.rest += radius * radius / square / (std::abs(trend.centre) - radius);
  return made;
}

Trend with_rounding(Trend trend, double share, double terms) {
  trend.rest += share * std::max(std::abs(trend.centre) + trend.radius(), terms) + FLT_MIN;
  return trend;
}

std::optional<Trend> trend_after(const Arithmetic::Operation& operation, const Precision& precision,
                                 double terms) {
  const auto& [first, second, third] = operation.operands;
  const Trend a = trend_of(first), b = trend_of(second);
  const auto rounded_once = [&](const Trend& exact) {
    return with_rounding(exact, precision.unit, terms);
  };
  switch (operation.code) {
    case Code::FAdd: return rounded_once(added(a, b));
    case Code::FSub: return rounded_once(added(a, scaled(b, -1)));
    case Code::FMul: return rounded_once(multiplied(a, b));
    case Code::Fma: return rounded_once(added(rounded_once(multiplied(a, b)), trend_of(third)));
    case Code::FDiv:
      if (!(2 * b.radius() < std::abs(b.centre) && std::abs(b.centre) < 0x1p100))
        return std::nullopt;
      return with_rounding(multiplied(a, inverted(b)),
                           std::max(precision.division, precision.elementary), terms);
    default: return std::nullopt;
  }
}

}  // namespace

void start_trend(Bounds& value, const Precision& precision) {
  // A compiler may work a value out twice, with other roundings.
  constexpr double kRoundings = 16, kWorthKeeping = 4;
  thread_local uint64_t last_source = 0;
  if (!value.is_real || !value.is_finite()) return;
  const double rounding =
      kRoundings * precision.unit * std::max<double>(value.span.farthest(), value.terms);
  const double slope = value.span.radius() - rounding;
  if (slope > kWorthKeeping * std::max(rounding, std::abs(value.trend.slope)))
    value.trend = {++last_source, value.span.middle(), slope, rounding};
}

void follow_trends(const Arithmetic::Operation& operation, const Precision& precision,
                   Bounds& result) {
  const auto& all = operation.operands;
  if (!result.is_real || !result.is_finite() || result.is_point() ||
      std::ranges::all_of(all, [](const Bounds& each) { return each.trend.source == 0; }) ||
      !std::ranges::all_of(all, &Bounds::is_finite))
    return;
  const std::optional<Trend> trend = trend_after(operation, precision, result.terms);
  if (!trend) return;
  result.trend = *trend;
  result.span =
      result.span.clamped(trend->centre - trend->radius(), trend->centre + trend->radius());
}

}  // namespace fp::judge
