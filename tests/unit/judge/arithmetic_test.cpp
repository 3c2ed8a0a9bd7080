// The bounds of an operation hold what this machine's floats give, and little more.
#include "judge/arithmetic.h"

#include <gtest/gtest.h>

#include <random>
#include <ranges>
#include <set>

namespace fp::judge {
namespace {

using ir::Code;
using Floats = std::array<float, 3>;

const std::vector<std::pair<Code, float (*)(Floats)>> kOperations{
    {Code::FAdd, [](Floats x) { return x[0] + x[1]; }},
    {Code::FSub, [](Floats x) { return x[0] - x[1]; }},
    {Code::FMul, [](Floats x) { return x[0] * x[1]; }},
    {Code::FDiv, [](Floats x) { return x[0] / x[1]; }},
    {Code::Fma, [](Floats x) { return std::fma(x[0], x[1], x[2]); }},
    {Code::FMin, [](Floats x) { return std::fmin(x[0], x[1]); }},
    {Code::FMax, [](Floats x) { return std::fmax(x[0], x[1]); }},
    {Code::FAbs, [](Floats x) { return std::abs(x[0]); }},
    {Code::Saturate, [](Floats x) { return std::clamp(x[0], 0.0F, 1.0F); }},
    {Code::Sqrt, [](Floats x) { return std::sqrt(x[0]); }},
    {Code::Rsqrt, [](Floats x) { return 1 / std::sqrt(x[0]); }},
    {Code::Exp2, [](Floats x) { return std::exp2(x[0]); }},
    {Code::Log2, [](Floats x) { return std::log2(x[0]); }},
    {Code::Sin, [](Floats x) { return std::sin(x[0]); }},
    {Code::Cos, [](Floats x) { return std::cos(x[0]); }},
    {Code::Tan, [](Floats x) { return std::tan(x[0]); }},
    {Code::Asin, [](Floats x) { return std::asin(x[0]); }},
    {Code::Acos, [](Floats x) { return std::acos(x[0]); }},
    {Code::Atan, [](Floats x) { return std::atan(x[0]); }},
    {Code::Sinh, [](Floats x) { return std::sinh(x[0]); }},
    {Code::Cosh, [](Floats x) { return std::cosh(x[0]); }},
    {Code::Tanh, [](Floats x) { return std::tanh(x[0]); }},
    {Code::Fraction, [](Floats x) { return x[0] - std::floor(x[0]); }},
    {Code::Round, [](Floats x) { return std::nearbyint(x[0]); }},
    {Code::Floor, [](Floats x) { return std::floor(x[0]); }},
    {Code::Ceil, [](Floats x) { return std::ceil(x[0]); }},
    {Code::Trunc, [](Floats x) { return std::trunc(x[0]); }},
};

Arithmetic stated_for(Standard standard) {
  return Arithmetic(Precision::of(standard, Strictness::Stated));
}

std::vector<Bounds> on_each_way(const Arithmetic& arithmetic, Code code,
                                const std::array<Bounds, 3>& operands) {
  Choices choices;
  choices.begin(1, 1);
  std::vector<Bounds> all;
  do {
    all.push_back(arithmetic.apply({.code = code, .operands = operands, .crossing = {&choices}}));
  } while (choices.next());
  return all;
}

TEST(Arithmetic, BoundsHoldTheResultOfAnyOperandsWithinTheirs) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(-1, 1);
  for (int round = 0; round < 2000; ++round) {
    Floats chosen;
    std::array<Bounds, 3> operands;
    for (const auto [value, bounds] : std::views::zip(chosen, operands)) {
      value = std::ldexp(unit(random), static_cast<int>(random() % 12) - 6);
      const double width = round % 3 == 0 ? 0 : std::ldexp(1.0, -static_cast<int>(random() % 20));
      bounds = Bounds::within(
          {value - width * std::abs(unit(random)), value + width * std::abs(unit(random))});
    }
    const Arithmetic arithmetic = stated_for(round % 2 ? Standard::Vulkan : Standard::Direct3d);
    for (const auto& [code, plain] : kOperations) {
      const float result = plain(chosen);
      ASSERT_TRUE(std::ranges::any_of(on_each_way(arithmetic, code, operands),
                                      [&](const Bounds& each) {
                                        return std::isnan(result) ? each.may_be_nan
                                                                  : each.span.holds(result);
                                      }))
          << "operation " << int{std::to_underlying(code)} << " in round " << round;
    }
  }
}

TEST(Arithmetic, EvenLenientBoundsLeaveOutOnePercent) {
  const Floats given{0.7F, 0.3F, 0.9F};
  for (const Standard standard : {Standard::Direct3d, Standard::Vulkan}) {
    const Arithmetic arithmetic(Precision::of(standard, Strictness::Lenient));
    for (const auto& [code, plain] : kOperations) {
      const Bounds found =
          on_each_way(arithmetic, code,
                      {Bounds::of(given[0]), Bounds::of(given[1]), Bounds::of(given[2])})
              .at(0);
      EXPECT_LE(found.span.radius(), 0.004 * std::abs(plain(given)))
          << int{std::to_underlying(code)};
    }
  }
}

TEST(Arithmetic, AComparisonWithinRoundingGoesBothWays) {
  const Arithmetic arithmetic = stated_for(Standard::Direct3d);
  const Bounds third = arithmetic.quotient(Bounds::of(2), Bounds::of(6));
  const auto truths = [&](float limit) {
    std::set<uint32_t> all;
    for (const Bounds& each : on_each_way(arithmetic, Code::FLt, {third, Bounds::of(limit)}))
      all.insert(each.bits);
    return all;
  };
  EXPECT_EQ(truths(1.0F / 3), (std::set{0U, UINT32_MAX}));
  EXPECT_EQ(truths(0.3334F), std::set{UINT32_MAX});
  EXPECT_EQ(truths(0.3333F), std::set{0U});
}

TEST(Arithmetic, WhatIsExactStaysSo) {
  const Arithmetic arithmetic = stated_for(Standard::Vulkan);
  EXPECT_EQ(arithmetic.sum(arithmetic.product(Bounds::of(3), Bounds::of(0.25)), Bounds::of(2)).span,
            (Span{2.75, 2.75}));
}

TEST(Arithmetic, ASumMayBeAddedUpInAnotherOrder) {
  const Arithmetic arithmetic = stated_for(Standard::Direct3d);
  const float large = 1e6F, small = 0.01F;
  const Bounds sum =
      arithmetic.sum(arithmetic.sum(Bounds::of(large), Bounds::of(small)), Bounds::of(-large));
  EXPECT_TRUE(sum.span.holds(large + small - large));
  EXPECT_TRUE(sum.span.holds(large - large + small));
}

TEST(Arithmetic, ADenormalMayBeFlushed) {
  EXPECT_EQ(Bounds::exactly(5).real().span, (Span{0, 5 * 0x1p-149}));
  const Bounds tiny =
      stated_for(Standard::Direct3d).product(Bounds::of(0x1p-100), Bounds::of(0x1p-30));
  EXPECT_TRUE(tiny.span.holds(0));
  EXPECT_TRUE(tiny.span.holds(0x1p-130));
}

}  // namespace
}  // namespace fp::judge
