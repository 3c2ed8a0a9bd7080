// Which texels an offset and a swizzle lead to.
#include "cpu/sampling.h"

#include <gtest/gtest.h>

#include <numeric>

namespace fp::cpu {
namespace {

// One row of texels, each of which holds its column plus 100. The place is the middle of column 64.
class Sampling : public testing::Test {
 protected:
  Sampling() {
    std::ranges::iota(texels_, 100);
    view_.codec = Codec::of(DXGI_FORMAT_R32_UINT);
    view_.levels = {{.bytes = reinterpret_cast<uint8_t*>(texels_.data()), .width = 128}};
    view_.mips = view_.layers = 1;
  }

  uint32_t first_result(ir::Sampling how, int32_t offset) const {
    Row zero{}, place{}, shift{}, parts[4];
    place[0] = std::bit_cast<uint32_t>(64.5F / 128);
    shift[0] = offset;
    OperandRows operands;
    operands.fill(&zero);
    operands[ir::SampleOperand::U] = &place;
    operands[ir::SampleOperand::Offset] = &shift;
    ir::Op op;
    op.mode = std::to_underlying(how);
    op.shape = ir::Shape::Plane;
    sample_texture(op, operands, view_, {}, 8, only_lane(0), parts, nullptr);
    return parts[0][0];
  }

  std::array<uint32_t, 128> texels_{};
  View view_;
};

TEST_F(Sampling, AnOffsetHasFourBitsAndSixInAGather) {
  EXPECT_EQ(first_result(ir::Sampling::Level, 7), 164 + 7);
  EXPECT_EQ(first_result(ir::Sampling::Level, 9), 164 - 7);
  EXPECT_EQ(first_result(ir::Sampling::Level, -13), 164 + 3);
  EXPECT_EQ(first_result(ir::Sampling::Gather, 9), 164 + 9);
  EXPECT_EQ(first_result(ir::Sampling::Gather, 33), 164 - 31);
}

TEST_F(Sampling, AGatherFollowsTheSwizzle) {
  EXPECT_EQ(first_result(ir::Sampling::Gather, 0), 164);
  view_.swizzle = {5, 0, 0, 0};
  EXPECT_EQ(first_result(ir::Sampling::Gather, 0), 1);
}

}  // namespace
}  // namespace fp::cpu
