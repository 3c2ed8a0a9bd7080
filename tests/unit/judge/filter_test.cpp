// The bounds of a sample hold what the executor's filter gives, and tell mips apart.
#include "judge/filter.h"

#include <gtest/gtest.h>

#include <random>

#include "cpu/sampling.h"

namespace fp::judge {
namespace {

using Operand = ir::SampleOperand;

// Noise of 32 by 32 texels, with other noise in each mip.
class Filter : public testing::Test {
 protected:
  static constexpr uint32_t kMips = 6;

  Filter() {
    view_.codec = cpu::Codec::of(DXGI_FORMAT_R8G8B8A8_UNORM);
    for (uint32_t mip = 0; mip < kMips; ++mip) {
      const uint32_t side = 32 >> mip;
      std::ranges::generate(texels_[mip], std::ref(random_));
      view_.levels.push_back({.bytes = reinterpret_cast<uint8_t*>(texels_[mip].data()),
                              .width = side,
                              .height = side,
                              .row_bytes = side * sizeof(uint32_t)});
    }
    view_.mips = kMips;
    view_.layers = 1;
    op_.shape = ir::Shape::Plane;
    op_.mode = std::to_underlying(ir::Sampling::Gradient);
  }

  float between(float least, float most) {
    return std::uniform_real_distribution(least, most)(random_);
  }

  // Chooses a place and slopes. Gives whether the bounds for `judged` hold what `used` gives.
  bool holds_sample(const cpu::Sampler& judged, const cpu::Sampler& used, Strictness strictness) {
    std::array<cpu::Row, Operand::Count> rows{};
    const auto give = [&](size_t slot, float value) {
      rows[slot][0] = std::bit_cast<uint32_t>(value);
      return Span{value, value};
    };
    SampleSpans given;
    const float steepest = std::exp2(between(-6, -2));
    for (uint32_t axis = 0; axis < 2; ++axis) {
      given.place[axis] = give(Operand::U + axis, between(-1, 2));
      given.slopes[0][axis] = give(Operand::AcrossX + axis, between(-steepest, steepest));
      given.slopes[1][axis] = give(Operand::AcrossY + axis, between(-steepest, steepest));
    }
    cpu::OperandRows operands;
    for (const auto [operand, row] : std::views::zip(operands, rows)) operand = &row;
    std::array<cpu::Row, 4> parts{};
    cpu::sample_texture(op_, operands, view_, used, 8, cpu::only_lane(0), parts.data(), nullptr);
    const std::array<Bounds, 4> bounds =
        sample_bounds(op_, given, {}, view_, judged, Precision::of(Standard::Direct3d, strictness));
    return std::ranges::all_of(std::views::iota(0, 4), [&](int channel) {
      return bounds[channel].is_finite() && bounds[channel].span.holds(parts[channel].real(0));
    });
  }

  std::mt19937 random_{3};
  std::array<std::array<uint32_t, 1024>, kMips> texels_{};
  cpu::View view_;
  ir::Op op_;
};

TEST_F(Filter, BoundsHoldWhatAnySamplerGives) {
  for (int round = 0; round < 3000; ++round) {
    const auto addressing = [&] { return static_cast<cpu::Addressing>(1 + random_() % 5); };
    const cpu::Sampler sampler{.linear_when_small = round % 2 == 0,
                               .linear_when_large = round % 4 < 2,
                               .linear_between_mips = round % 8 < 4,
                               .addressing = {addressing(), addressing(), addressing()},
                               .anisotropy = round % 16 == 0 ? 8U : 1U,
                               .bias = between(-1, 1)};
    ASSERT_TRUE(holds_sample(sampler, sampler, Strictness::Stated)) << "round " << round;
  }
}

TEST_F(Filter, TheNextMipIsOftenOutsideEvenLenientBounds) {
  const cpu::Sampler right{
      .linear_when_small = true, .linear_when_large = true, .linear_between_mips = true};
  cpu::Sampler wrong = right;
  wrong.bias = 1;
  int outside = 0;
  for (int round = 0; round < 500; ++round)
    outside += !holds_sample(right, wrong, Strictness::Lenient);
  EXPECT_GT(outside, 25);
}

}  // namespace
}  // namespace fp::judge
