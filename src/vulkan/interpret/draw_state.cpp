#include "vulkan/interpret/draw_state.h"

namespace fp::vk {
namespace {

void take_part(VkDynamicState part, const DrawState& from, DrawState& to) {
  const auto faces = [&](auto... members) {
    ((to.tests.front.*members = from.tests.front.*members), ...);
    ((to.tests.back.*members = from.tests.back.*members), ...);
  };
  const auto blends = [&](auto... members) {
    for (size_t i = 0; i < kMostColours; ++i)
      ((to.blends[i].*members = from.blends[i].*members), ...);
  };
  using Blend = VkPipelineColorBlendAttachmentState;
  using Face = VkStencilOpState;
#define FP_TAKE(name, member) \
  case VK_DYNAMIC_STATE_##name: to.member = from.member; break;
  switch (part) {
    FP_TAKE(VERTEX_INPUT_EXT, input)
    FP_TAKE(PRIMITIVE_TOPOLOGY, assembly.topology)
    FP_TAKE(PRIMITIVE_RESTART_ENABLE, assembly.primitiveRestartEnable)
    FP_TAKE(PATCH_CONTROL_POINTS_EXT, control_points)
    FP_TAKE(VIEWPORT_WITH_COUNT, viewports)
    FP_TAKE(SCISSOR_WITH_COUNT, scissors)
    FP_TAKE(DEPTH_CLAMP_ENABLE_EXT, raster.depthClampEnable)
    FP_TAKE(RASTERIZER_DISCARD_ENABLE, raster.rasterizerDiscardEnable)
    FP_TAKE(POLYGON_MODE_EXT, raster.polygonMode)
    FP_TAKE(CULL_MODE, raster.cullMode)
    FP_TAKE(FRONT_FACE, raster.frontFace)
    FP_TAKE(DEPTH_BIAS_ENABLE, raster.depthBiasEnable)
    FP_TAKE(LINE_WIDTH, raster.lineWidth)
    FP_TAKE(RASTERIZATION_SAMPLES_EXT, samples)
    FP_TAKE(SAMPLE_MASK_EXT, sample_mask)
    FP_TAKE(ALPHA_TO_COVERAGE_ENABLE_EXT, alpha_to_coverage)
    FP_TAKE(DEPTH_TEST_ENABLE, tests.depthTestEnable)
    FP_TAKE(DEPTH_WRITE_ENABLE, tests.depthWriteEnable)
    FP_TAKE(DEPTH_COMPARE_OP, tests.depthCompareOp)
    FP_TAKE(DEPTH_BOUNDS_TEST_ENABLE, tests.depthBoundsTestEnable)
    FP_TAKE(STENCIL_TEST_ENABLE, tests.stencilTestEnable)
    FP_TAKE(LOGIC_OP_ENABLE_EXT, has_logic)
    FP_TAKE(LOGIC_OP_EXT, logic)
    FP_TAKE(COLOR_WRITE_ENABLE_EXT, masked_colours)
    FP_TAKE(BLEND_CONSTANTS, blend_constants)
    case VK_DYNAMIC_STATE_VIEWPORT:
      std::copy_n(from.viewports.begin(), std::min(from.viewports.size(), to.viewports.size()),
                  to.viewports.begin());
      break;
    case VK_DYNAMIC_STATE_SCISSOR:
      std::copy_n(from.scissors.begin(), std::min(from.scissors.size(), to.scissors.size()),
                  to.scissors.begin());
      break;
    case VK_DYNAMIC_STATE_DEPTH_BIAS:
      to.raster.depthBiasConstantFactor = from.raster.depthBiasConstantFactor;
      to.raster.depthBiasClamp = from.raster.depthBiasClamp;
      to.raster.depthBiasSlopeFactor = from.raster.depthBiasSlopeFactor;
      break;
    case VK_DYNAMIC_STATE_DEPTH_BOUNDS:
      to.tests.minDepthBounds = from.tests.minDepthBounds;
      to.tests.maxDepthBounds = from.tests.maxDepthBounds;
      break;
    case VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK: return faces(&Face::compareMask);
    case VK_DYNAMIC_STATE_STENCIL_WRITE_MASK: return faces(&Face::writeMask);
    case VK_DYNAMIC_STATE_STENCIL_REFERENCE: return faces(&Face::reference);
    case VK_DYNAMIC_STATE_STENCIL_OP:
      return faces(&Face::failOp, &Face::passOp, &Face::depthFailOp, &Face::compareOp);
    case VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT: return blends(&Blend::blendEnable);
    case VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT: return blends(&Blend::colorWriteMask);
    case VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT:
      return blends(&Blend::srcColorBlendFactor, &Blend::dstColorBlendFactor, &Blend::colorBlendOp,
                    &Blend::srcAlphaBlendFactor, &Blend::dstAlphaBlendFactor, &Blend::alphaBlendOp);
    default: break;
  }
#undef FP_TAKE
}

}  // namespace

DrawState merged(DrawState fixed, std::span<const VkDynamicState> dynamic,
                 const DrawState& called) {
  for (const VkDynamicState part : dynamic) take_part(part, called, fixed);
  return fixed;
}

}  // namespace fp::vk
