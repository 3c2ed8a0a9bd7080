// The calls that set the fixed state of draws.
#include "vulkan/interpret/meanings.h"

namespace fp::vk::call {
namespace {

template <class T>
void set_run(std::vector<T>& all, uint32_t first, std::span<const T> given) {
  constexpr size_t kMostViewports = 64;
  if (first + given.size() > kMostViewports) return;
  all.resize(std::max(all.size(), first + given.size()));
  std::ranges::copy(given, all.begin() + first);
}

void set_faces(Action& action, VkStencilFaceFlags faces, auto change) {
  if (faces & VK_STENCIL_FACE_FRONT_BIT) change(action.state.called.tests.front);
  if (faces & VK_STENCIL_FACE_BACK_BIT) change(action.state.called.tests.back);
}

template <class T>
void set_blends(Action& action, uint32_t first, std::span<const T> given, auto change) {
  for (size_t i = 0; i < given.size() && first + i < kMostColours; ++i)
    change(action.state.called.blends[first + i], given[i]);
}

void set_bias(Action& action, const auto& given) {
  VkPipelineRasterizationStateCreateInfo& raster = action.state.called.raster;
  raster.depthBiasConstantFactor = given.depthBiasConstantFactor;
  raster.depthBiasClamp = given.depthBiasClamp;
  raster.depthBiasSlopeFactor = given.depthBiasSlopeFactor;
}

}  // namespace

#define FP_SETS(Name, member, argument) \
  FP_MEANING(CmdSet##Name) { action.state.called.member = call.argument; }
FP_SETS(AlphaToCoverageEnableEXT, alpha_to_coverage, alphaToCoverageEnable)
FP_SETS(CullMode, raster.cullMode, cullMode)
FP_SETS(DepthBiasEnable, raster.depthBiasEnable, depthBiasEnable)
FP_SETS(DepthBoundsTestEnable, tests.depthBoundsTestEnable, depthBoundsTestEnable)
FP_SETS(DepthClampEnableEXT, raster.depthClampEnable, depthClampEnable)
FP_SETS(DepthCompareOp, tests.depthCompareOp, depthCompareOp)
FP_SETS(DepthTestEnable, tests.depthTestEnable, depthTestEnable)
FP_SETS(DepthWriteEnable, tests.depthWriteEnable, depthWriteEnable)
FP_SETS(FrontFace, raster.frontFace, frontFace)
FP_SETS(LineWidth, raster.lineWidth, lineWidth)
FP_SETS(LogicOpEXT, logic, logicOp)
FP_SETS(LogicOpEnableEXT, has_logic, logicOpEnable)
FP_SETS(PatchControlPointsEXT, control_points, patchControlPoints)
FP_SETS(PolygonModeEXT, raster.polygonMode, polygonMode)
FP_SETS(PrimitiveRestartEnable, assembly.primitiveRestartEnable, primitiveRestartEnable)
FP_SETS(PrimitiveTopology, assembly.topology, primitiveTopology)
FP_SETS(RasterizationSamplesEXT, samples, rasterizationSamples)
FP_SETS(RasterizerDiscardEnable, raster.rasterizerDiscardEnable, rasterizerDiscardEnable)
FP_SETS(StencilTestEnable, tests.stencilTestEnable, stencilTestEnable)
#undef FP_SETS

FP_MEANING(CmdSetBlendConstants) {
  std::ranges::copy(call.blendConstants, action.state.called.blend_constants.begin());
}

FP_MEANING(CmdSetColorBlendEnableEXT) {
  set_blends(action, call.firstAttachment, items(call.pColorBlendEnables, call.attachmentCount),
             [](auto& blend, VkBool32 enabled) { blend.blendEnable = enabled; });
}

FP_MEANING(CmdSetColorBlendEquationEXT) {
  set_blends(action, call.firstAttachment, items(call.pColorBlendEquations, call.attachmentCount),
             [](auto& blend, const VkColorBlendEquationEXT& given) {
               blend.srcColorBlendFactor = given.srcColorBlendFactor;
               blend.dstColorBlendFactor = given.dstColorBlendFactor;
               blend.colorBlendOp = given.colorBlendOp;
               blend.srcAlphaBlendFactor = given.srcAlphaBlendFactor;
               blend.dstAlphaBlendFactor = given.dstAlphaBlendFactor;
               blend.alphaBlendOp = given.alphaBlendOp;
             });
}

FP_MEANING(CmdSetColorWriteMaskEXT) {
  set_blends(action, call.firstAttachment, items(call.pColorWriteMasks, call.attachmentCount),
             [](auto& blend, VkColorComponentFlags mask) { blend.colorWriteMask = mask; });
}

FP_MEANING(CmdSetColorWriteEnableEXT) {
  uint32_t& masked = action.state.called.masked_colours = 0;
  const auto all =
      items(call.pColorWriteEnables, std::min<size_t>(call.attachmentCount, kMostColours));
  for (size_t i = 0; i < all.size(); ++i) masked |= (all[i] ? 0 : 1U) << i;
}

FP_MEANING(CmdSetDepthBias) { set_bias(action, call); }
FP_MEANING(CmdSetDepthBias2EXT) { set_bias(action, *call.pDepthBiasInfo); }

FP_MEANING(CmdSetDepthBounds) {
  action.state.called.tests.minDepthBounds = call.minDepthBounds;
  action.state.called.tests.maxDepthBounds = call.maxDepthBounds;
}

FP_MEANING(CmdSetSampleMaskEXT) {
  action.state.called.sample_mask = call.pSampleMask ? call.pSampleMask[0] : UINT32_MAX;
}

FP_MEANING(CmdSetScissor) {
  set_run(action.state.called.scissors, call.firstScissor,
          items(call.pScissors, call.scissorCount));
}

FP_MEANING(CmdSetScissorWithCount) {
  action.state.called.scissors.clear();
  set_run(action.state.called.scissors, 0, items(call.pScissors, call.scissorCount));
}

FP_MEANING(CmdSetViewport) {
  set_run(action.state.called.viewports, call.firstViewport,
          items(call.pViewports, call.viewportCount));
}

FP_MEANING(CmdSetViewportWithCount) {
  action.state.called.viewports.clear();
  set_run(action.state.called.viewports, 0, items(call.pViewports, call.viewportCount));
}

FP_MEANING(CmdSetStencilCompareMask) {
  set_faces(action, call.faceMask, [&](auto& face) { face.compareMask = call.compareMask; });
}

FP_MEANING(CmdSetStencilWriteMask) {
  set_faces(action, call.faceMask, [&](auto& face) { face.writeMask = call.writeMask; });
}

FP_MEANING(CmdSetStencilReference) {
  set_faces(action, call.faceMask, [&](auto& face) { face.reference = call.reference; });
}

FP_MEANING(CmdSetStencilOp) {
  set_faces(action, call.faceMask, [&](VkStencilOpState& face) {
    face.failOp = call.failOp;
    face.passOp = call.passOp;
    face.depthFailOp = call.depthFailOp;
    face.compareOp = call.compareOp;
  });
}

FP_MEANING(CmdSetVertexInputEXT) {
  ListState& state = action.state;
  VertexInput& input = state.called.input = {};
  for (const auto& each :
       items(call.pVertexBindingDescriptions, call.vertexBindingDescriptionCount)) {
    if (each.binding >= kMostVertexBuffers) continue;
    input.bindings.emplace_back(each.binding, each.stride,
                                each.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE, each.divisor);
    state.vertices.resize(std::max<size_t>(state.vertices.size(), each.binding + 1));
    state.vertices[each.binding].stride = each.stride;
  }
  for (const auto& each :
       items(call.pVertexAttributeDescriptions, call.vertexAttributeDescriptionCount))
    input.attributes.push_back({each.location, each.binding, each.format, each.offset});
}

}  // namespace fp::vk::call
