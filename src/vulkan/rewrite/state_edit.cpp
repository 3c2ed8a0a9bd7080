#include "vulkan/rewrite/state_edit.h"

#include <set>

#include "vulkan/interpret/bindings.h"
#include "vulkan/rewrite/added_calls.h"
#include "vulkan/rewrite/solid_shader.h"

namespace fp::vk::editing {
namespace {

using edit::Blend;

void set_blend(VkPipelineColorBlendAttachmentState& target, Blend blend) {
  const VkBlendFactor kept = blend == Blend::Off   ? VK_BLEND_FACTOR_ZERO
                             : blend == Blend::Add ? VK_BLEND_FACTOR_ONE
                                                   : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  target = {.blendEnable = blend != Blend::Off,
            .srcColorBlendFactor =
                blend == Blend::Alpha ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor = kept,
            .colorBlendOp = VK_BLEND_OP_ADD,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstAlphaBlendFactor = kept,
            .alphaBlendOp = VK_BLEND_OP_ADD,
            .colorWriteMask = target.colorWriteMask};
}

std::vector<Bytes> calls_for_blends(VkDynamicState part,
                                    std::span<const VkPipelineColorBlendAttachmentState> blends) {
  const auto count = static_cast<uint32_t>(blends.size());
  std::vector<VkBool32> enabled;
  std::vector<VkColorComponentFlags> masks;
  std::vector<VkColorBlendEquationEXT> equations;
  for (const auto& each : blends) {
    enabled.push_back(each.blendEnable);
    masks.push_back(each.colorWriteMask);
    equations.push_back({each.srcColorBlendFactor, each.dstColorBlendFactor, each.colorBlendOp,
                         each.srcAlphaBlendFactor, each.dstAlphaBlendFactor, each.alphaBlendOp});
  }
  if (count == 0) return {};
  switch (part) {
    case VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT:
      return {encoded(call::CmdSetColorBlendEnableEXT{0, count, enabled.data()})};
    case VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT:
      return {encoded(call::CmdSetColorBlendEquationEXT{0, count, equations.data()})};
    case VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT:
      return {encoded(call::CmdSetColorWriteMaskEXT{0, count, masks.data()})};
    default: return {};
  }
}

// None for a part that no rule changes or brings into use.
std::vector<Bytes> calls_that_set(VkDynamicState part, const DrawState& state, size_t colours) {
  const auto faces = [&]<class Call>(Call, auto... members) -> std::vector<Bytes> {
    return {encoded(Call{VK_STENCIL_FACE_FRONT_BIT, state.tests.front.*members...}),
            encoded(Call{VK_STENCIL_FACE_BACK_BIT, state.tests.back.*members...})};
  };
  using Face = VkStencilOpState;
#define FP_SET(name, Call, member) \
  case VK_DYNAMIC_STATE_##name: return {encoded(call::CmdSet##Call{state.member})};
  switch (part) {
    FP_SET(CULL_MODE, CullMode, raster.cullMode)
    FP_SET(POLYGON_MODE_EXT, PolygonModeEXT, raster.polygonMode)
    FP_SET(DEPTH_CLAMP_ENABLE_EXT, DepthClampEnableEXT, raster.depthClampEnable)
    FP_SET(DEPTH_TEST_ENABLE, DepthTestEnable, tests.depthTestEnable)
    FP_SET(DEPTH_WRITE_ENABLE, DepthWriteEnable, tests.depthWriteEnable)
    FP_SET(DEPTH_COMPARE_OP, DepthCompareOp, tests.depthCompareOp)
    FP_SET(STENCIL_TEST_ENABLE, StencilTestEnable, tests.stencilTestEnable)
    FP_SET(LOGIC_OP_ENABLE_EXT, LogicOpEnableEXT, has_logic)
    FP_SET(ALPHA_TO_COVERAGE_ENABLE_EXT, AlphaToCoverageEnableEXT, alpha_to_coverage)
    case VK_DYNAMIC_STATE_LINE_WIDTH:
      return {
          encoded(call::CmdSetLineWidth{state.raster.lineWidth > 0 ? state.raster.lineWidth : 1})};
    case VK_DYNAMIC_STATE_STENCIL_OP:
      return faces(call::CmdSetStencilOp{}, &Face::failOp, &Face::passOp, &Face::depthFailOp,
                   &Face::compareOp);
    case VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK:
      return faces(call::CmdSetStencilCompareMask{}, &Face::compareMask);
    case VK_DYNAMIC_STATE_STENCIL_WRITE_MASK:
      return faces(call::CmdSetStencilWriteMask{}, &Face::writeMask);
    case VK_DYNAMIC_STATE_STENCIL_REFERENCE:
      return faces(call::CmdSetStencilReference{}, &Face::reference);
    default:
      return calls_for_blends(part, std::span(state.blends).first(std::min(colours, kMostColours)));
  }
#undef FP_SET
}

using ClipState = VkPipelineRasterizationDepthClipStateCreateInfoEXT;

}  // namespace

StateEdit::StateEdit(const Action& draw)
    : draw_(draw), pipeline_(*draw.pipeline()), wanted_(draw.state.draw_state()) {
  if (draw.pass()) colours_ = colour_targets(*draw.pass());
}

bool StateEdit::has_aspect(VkImageAspectFlags aspect, bool written) const {
  if (!draw_.pass()) return false;
  const Subpass& subpass = draw_.pass()->now();
  const Access planes = draw_.pass()->access_to(
      subpass.depth, Role::Target, written ? subpass.written_planes : subpass.depth_planes);
  return planes &&
         (planes.part.planes & planes_with(image_of(*planes.resource).info.format, aspect)) != 0;
}

void StateEdit::apply(const edit::FixedState& state) {
  VkPipelineRasterizationStateCreateInfo& raster = wanted_.raster;
  if (state.cull) {
    raster.cullMode = state.cull == edit::Cull::None    ? VK_CULL_MODE_NONE
                      : state.cull == edit::Cull::Front ? VK_CULL_MODE_FRONT_BIT
                                                        : VK_CULL_MODE_BACK_BIT;
  }
  if (state.wireframe)
    raster.polygonMode = *state.wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL;
  if (state.depth_clip) {
    const auto* const given = pipeline_.given.pRasterizationState;
    if (pipeline_.is_dynamic(VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT) ||
        (given && find_in<ClipState>(given->pNext)))
      clips_ = state.depth_clip;
    if (!clips_ || !*clips_) raster.depthClampEnable = !*state.depth_clip;
  }
  if (has_aspect(VK_IMAGE_ASPECT_DEPTH_BIT, false)) set_depth(state);
  if (state.stencil_test && has_aspect(VK_IMAGE_ASPECT_STENCIL_BIT, false))
    set_stencil(*state.stencil_test);
  set_blends(state);
}

void StateEdit::set_depth(const edit::FixedState& state) {
  VkPipelineDepthStencilStateCreateInfo& tests = wanted_.tests;
  // While the test is off its other members may hold anything, and nothing is written.
  if (!tests.depthTestEnable &&
      (state.depth_test == true || state.depth_func || state.depth_write)) {
    tests.depthTestEnable = VK_TRUE;
    tests.depthCompareOp = state.depth_test == true ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_ALWAYS;
    tests.depthWriteEnable = VK_FALSE;
  }
  if (state.depth_func) tests.depthCompareOp = static_cast<VkCompareOp>(*state.depth_func);
  if (state.depth_test == false) tests.depthCompareOp = VK_COMPARE_OP_ALWAYS;
  if (state.depth_write) tests.depthWriteEnable = *state.depth_write;
  if (state.depth_write == true && !has_aspect(VK_IMAGE_ASPECT_DEPTH_BIT, true))
    bad_input("the depth attachment is in a layout in which it can only be read");
}

void StateEdit::set_stencil(bool tests) {
  const bool tested = std::exchange(wanted_.tests.stencilTestEnable, tests);
  // A face that was left at zeroes would fail everything.
  for (VkStencilOpState* face : {&wanted_.tests.front, &wanted_.tests.back}) {
    if (tests && !tested && face->compareOp == VK_COMPARE_OP_NEVER)
      face->compareOp = VK_COMPARE_OP_ALWAYS;
  }
}

void StateEdit::set_blends(const edit::FixedState& state) {
  if (state.blend) wanted_.has_logic = VK_FALSE;
  for (auto [target, blend] : std::views::zip(colours_, wanted_.blends)) {
    if (state.blend)
      set_blend(blend, target && holds_integers(target.format) ? Blend::Off : *state.blend);
    if (state.write_mask) blend.colorWriteMask = *state.write_mask;
  }
}

void StateEdit::write_plainly() {
  set_blends({.blend = Blend::Off});
  wanted_.alpha_to_coverage = VK_FALSE;
}

void StateEdit::set_static(const VkGraphicsPipelineCreateInfo& part) const {
  // The dynamic parts stay as the pipeline has them, so that draws share a variant.
  const DrawState state = merged(wanted_, pipeline_.dynamic, pipeline_.fixed);
  const auto assign = [](const auto* to, auto from) {
    from.pNext = to ? to->pNext : nullptr;
    if (to) changeable(to)[0] = from;
  };
  assign(part.pRasterizationState, state.raster);
  assign(part.pDepthStencilState, state.tests);
  if (clips_ && part.pRasterizationState) {
    for (ClipState& clip : changeable(find_in<ClipState>(part.pRasterizationState->pNext)))
      clip.depthClipEnable = *clips_;
  }
  for (auto& samples : changeable(part.pMultisampleState))
    samples.alphaToCoverageEnable = state.alpha_to_coverage;
  for (auto& blending : changeable(part.pColorBlendState)) {
    blending.logicOpEnable = state.has_logic;
    for (auto [own, wanted] :
         std::views::zip(changeable(blending.pAttachments, blending.attachmentCount), state.blends))
      own = wanted;
  }
}

void StateEdit::set_dynamic(CallEdits& tape) const {
  const auto last_of = [&](CallId id) {
    return draw_.state.settings[std::to_underlying(id)].bytes;
  };
  for (const VkDynamicState part : std::set(pipeline_.dynamic.begin(), pipeline_.dynamic.end())) {
    std::vector<Bytes> wanted = calls_that_set(part, wanted_, colours_.size());
    std::vector<Bytes> own = calls_that_set(part, draw_.state.called, colours_.size());
    if (part == VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT && clips_) {
      const ByteView last = last_of(CallId::CmdSetDepthClipEnableEXT);
      wanted = {encoded(call::CmdSetDepthClipEnableEXT{*clips_})};
      own = {Bytes(last.begin(), last.end())};
    }
    for (auto [before, after] : std::views::zip(wanted, own)) {
      // A program need not set what its draw makes no use of.
      const bool was_set = !last_of(ByteReader(before).get<CallId>()).empty();
      if (was_set && before == after) continue;
      tape.insert_before(draw_.number, std::move(before));
      if (was_set) tape.insert_after(draw_.number, std::move(after));
    }
  }
}

}  // namespace fp::vk::editing
