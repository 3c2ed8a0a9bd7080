#include "d3d12/probe/depth_tests.h"

#include <gtest/gtest.h>

namespace fp::probe {
namespace {

SampleTests with_stencil_operation(D3D12_STENCIL_OP operation, uint8_t write_mask = 0xff) {
  const D3D12_DEPTH_STENCILOP_DESC1 face{D3D12_STENCIL_OP_KEEP,
                                         D3D12_STENCIL_OP_KEEP,
                                         operation,
                                         D3D12_COMPARISON_FUNC_ALWAYS,
                                         0xff,
                                         write_mask};
  return {.desc = {.StencilEnable = TRUE, .FrontFace = face, .BackFace = face},
          .references = {0x35, 0x46}};
}

uint32_t stencil_after(const SampleTests& tests, uint32_t before, bool front_facing = true) {
  TexelState sample{.depth = 1, .stencil = before};
  EXPECT_EQ(tests.apply(0.5, front_facing, sample), FragmentResult::Passed);
  return sample.stencil.value();
}

TEST(SampleTests, StencilOperationsSaturateOrWrapAtEightBits) {
  EXPECT_EQ(stencil_after(with_stencil_operation(D3D12_STENCIL_OP_INCR_SAT), 255), 255U);
  EXPECT_EQ(stencil_after(with_stencil_operation(D3D12_STENCIL_OP_INCR), 255), 0U);
  EXPECT_EQ(stencil_after(with_stencil_operation(D3D12_STENCIL_OP_DECR_SAT), 0), 0U);
  EXPECT_EQ(stencil_after(with_stencil_operation(D3D12_STENCIL_OP_DECR), 0), 255U);
  EXPECT_EQ(stencil_after(with_stencil_operation(D3D12_STENCIL_OP_INVERT), 0x0f), 0xf0U);
}

TEST(SampleTests, EachFaceWritesItsReferenceThroughTheMask) {
  const SampleTests tests = with_stencil_operation(D3D12_STENCIL_OP_REPLACE, 0x0f);
  EXPECT_EQ(stencil_after(tests, 0xa0), 0xa5U);
  EXPECT_EQ(stencil_after(tests, 0xa0, /*front_facing=*/false), 0xa6U);
}

TEST(SampleTests, TheReferenceStandsOnTheLeftAndStencilFailsFirst) {
  SampleTests tests = with_stencil_operation(D3D12_STENCIL_OP_KEEP);
  tests.desc.DepthEnable = TRUE;
  tests.desc.DepthFunc = D3D12_COMPARISON_FUNC_NEVER;
  tests.desc.FrontFace.StencilFunc = D3D12_COMPARISON_FUNC_LESS;
  tests.desc.FrontFace.StencilDepthFailOp = D3D12_STENCIL_OP_ZERO;
  TexelState low{.depth = 1, .stencil = 0x34}, high{.depth = 1, .stencil = 0x36};
  EXPECT_EQ(tests.apply(0.5, true, low), FragmentResult::Stencil);
  EXPECT_EQ(tests.apply(0.5, true, high), FragmentResult::Depth);
  EXPECT_EQ(low.stencil, 0x34U);
  EXPECT_EQ(high.stencil, 0U);
}

}  // namespace
}  // namespace fp::probe
