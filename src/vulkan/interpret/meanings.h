// One function for each call, which fills its action and changes the state. The program does not
// link while one is missing.
#pragma once

#include "vulkan/interpret/action.h"

namespace fp::vk::call {

// A vkCmdSet with no function of its own is a setting.
template <class Typed>
void interpret(const Typed& /*call*/, Action& action)
  requires Typed::kOnlySets
{
  action.is_setting = true;
}
template <class Typed>
  requires(!Typed::kOnlySets)
void interpret(const Typed& call, Action& action);

#define FP_MEANING(Name) \
  template <>            \
  void interpret(const Name& call, Action& action)
#define FP_PLAIN_MEANING(Name) \
  template <>                  \
  void interpret(const Name&, Action& action)

// clang-format off
#define FP_EACH_DRAW_SETTING(X)                                                                    \
  X(CmdSetAlphaToCoverageEnableEXT) X(CmdSetBlendConstants) X(CmdSetColorBlendEnableEXT)           \
  X(CmdSetColorBlendEquationEXT) X(CmdSetColorWriteEnableEXT) X(CmdSetColorWriteMaskEXT)           \
  X(CmdSetCullMode) X(CmdSetDepthBias) X(CmdSetDepthBias2EXT) X(CmdSetDepthBiasEnable)             \
  X(CmdSetDepthBounds) X(CmdSetDepthBoundsTestEnable) X(CmdSetDepthClampEnableEXT)                 \
  X(CmdSetDepthCompareOp) X(CmdSetDepthTestEnable) X(CmdSetDepthWriteEnable) X(CmdSetFrontFace)    \
  X(CmdSetLineWidth) X(CmdSetLogicOpEXT) X(CmdSetLogicOpEnableEXT) X(CmdSetPatchControlPointsEXT)  \
  X(CmdSetPolygonModeEXT) X(CmdSetPrimitiveRestartEnable) X(CmdSetPrimitiveTopology)               \
  X(CmdSetRasterizationSamplesEXT) X(CmdSetRasterizerDiscardEnable) X(CmdSetSampleMaskEXT)         \
  X(CmdSetScissor) X(CmdSetScissorWithCount) X(CmdSetStencilCompareMask) X(CmdSetStencilOp)        \
  X(CmdSetStencilReference) X(CmdSetStencilTestEnable) X(CmdSetStencilWriteMask)                   \
  X(CmdSetVertexInputEXT) X(CmdSetViewport) X(CmdSetViewportWithCount)
// clang-format on

#define FP_DECLARE(Name) FP_MEANING(Name);
FP_EACH_DRAW_SETTING(FP_DECLARE)
#undef FP_DECLARE

inline void add_named(Action& action, const Access& access) {
  if (access) action.named.push_back(access);
}

}  // namespace fp::vk::call
