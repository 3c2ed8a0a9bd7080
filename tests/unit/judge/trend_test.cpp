// An error that two values share cancels, and no result is lost by that.
#include "judge/trend.h"

#include <gtest/gtest.h>

#include <random>

namespace fp::judge {
namespace {

const Precision kForTrends = Precision::of(Standard::Direct3d, Strictness::Stated);

Bounds uncertain(double middle, double radius) {
  Bounds made = Bounds::within(Span::around(middle, radius));
  start_trend(made, kForTrends);
  return made;
}

Bounds with_trends(ir::Code code, const std::array<Bounds, 3>& operands) {
  const Arithmetic::Operation operation{.code = code, .operands = operands};
  Bounds made = Arithmetic(kForTrends).apply(operation);
  follow_trends(operation, kForTrends, made);
  start_trend(made, kForTrends);
  return made;
}

TEST(Trend, ABlendKeepsOnlyItsShareOfAnError) {
  const Bounds from = uncertain(1, 0.001);
  const Bounds blend = with_trends(
      ir::Code::Fma, {with_trends(ir::Code::FSub, {Bounds::of(3), from}), Bounds::of(0.875), from});
  EXPECT_NEAR(blend.span.middle(), 2.75, 1e-6);
  EXPECT_NEAR(blend.span.radius(), 0.001 / 8, 5e-6);
}

TEST(Trend, SeparateErrorsAddUp) {
  EXPECT_GE(with_trends(ir::Code::FSub, {uncertain(1, 0.001), uncertain(1, 0.001)}).span.radius(),
            0.002);
}

TEST(Trend, BoundsHoldEachStepOfARandomProgram) {
  using enum ir::Code;
  constexpr std::array kCodes{FAdd, FSub, FMul, FDiv, Fma, FNeg, FMax};
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(-1, 1);
  for (int round = 0; round < 3000; ++round) {
    std::vector<std::pair<float, Bounds>> values;
    for (int input = 0; input < 3; ++input) {
      const float value = 4 * unit(random);
      const double radius = std::ldexp(1.0, -static_cast<int>(random() % 14));
      const double place = round % 2 ? unit(random) : std::copysign(0.999, unit(random));
      values.emplace_back(value, uncertain(value + place * radius, radius));
    }
    for (int step = 0; step < 10; ++step) {
      const auto pick = [&] { return values[random() % values.size()]; };
      const auto [a, first] = pick();
      const auto [b, second] = pick();
      const auto [c, third] = pick();
      const std::array results{a + b, a - b, a * b, a / b, std::fma(a, b, c), -a, std::max(a, b)};
      const size_t which = random() % kCodes.size();
      const Bounds found = with_trends(kCodes[which], {first, second, third});
      if (!found.is_finite()) continue;
      ASSERT_TRUE(found.span.holds(results[which])) << "step " << step << " of round " << round;
      values.emplace_back(results[which], found);
    }
  }
}

}  // namespace
}  // namespace fp::judge
