#include "vulkan/tables/state_json.h"

#include "base/text.h"
#include "format/json_writer.h"
#include "vulkan/tables/object_rows.h"

namespace fp::vk {
namespace {

class StateWriter : public JsonWriter {
 public:
  void number(const char* name, int64_t value) { key(name).literal(std::to_string(value)); }
  void constant(const char* name, auto value) { key(name).string(api::name_of(value)); }
  void reals(const char* name, std::span<const float> values) {
    key(name).open('[');
    for (const float value : values) real(value);
    close(']');
  }

  void viewports_and_scissors(const DrawState& state) {
    key("viewports").open('[');
    for (const VkViewport& port : state.viewports) {
      open('{');
      key("x").real(port.x);
      key("y").real(port.y);
      key("width").real(port.width);
      key("height").real(port.height);
      key("min_depth").real(port.minDepth);
      key("max_depth").real(port.maxDepth);
      close('}');
    }
    close(']');
    key("scissors").open('[');
    for (const auto& [first, size] : state.scissors) {
      open('{');
      number("left", first.x);
      number("top", first.y);
      number("right", int64_t{first.x} + size.width);
      number("bottom", int64_t{first.y} + size.height);
      close('}');
    }
    close(']');
  }

  void face(const char* name, const VkStencilOpState& given) {
    key(name).open('{');
    constant("failOp", given.failOp);
    constant("passOp", given.passOp);
    constant("depthFailOp", given.depthFailOp);
    constant("compareOp", given.compareOp);
    number("compareMask", given.compareMask);
    number("writeMask", given.writeMask);
    close('}');
  }

  void blends(const DrawState& state, size_t count) {
    key("pAttachments").open('[');
    for (const auto& each : state.blends | std::views::take(count)) {
      open('{');
      number("blendEnable", each.blendEnable);
      number("colorWriteMask", each.colorWriteMask);
      if (each.blendEnable) {
        constant("srcColorBlendFactor", each.srcColorBlendFactor);
        constant("dstColorBlendFactor", each.dstColorBlendFactor);
        constant("colorBlendOp", each.colorBlendOp);
        constant("srcAlphaBlendFactor", each.srcAlphaBlendFactor);
        constant("dstAlphaBlendFactor", each.dstAlphaBlendFactor);
        constant("alphaBlendOp", each.alphaBlendOp);
      }
      close('}');
    }
    close(']');
  }

  void in_effect(const DrawState& state, size_t colours) {
    key("in_effect").open('{');
    key("cullMode")
        .string(api::flags_text(api::constants_of<VkCullModeFlagBits>(), state.raster.cullMode));
    constant("frontFace", state.raster.frontFace);
    constant("polygonMode", state.raster.polygonMode);
    key("lineWidth").real(state.raster.lineWidth);
    number("depthClampEnable", state.raster.depthClampEnable);
    number("rasterizerDiscardEnable", state.raster.rasterizerDiscardEnable);
    number("rasterizationSamples", state.samples);
    number("sampleMask", state.sample_mask);
    number("alphaToCoverageEnable", state.alpha_to_coverage);
    number("depthTestEnable", state.tests.depthTestEnable);
    number("depthWriteEnable", state.tests.depthWriteEnable);
    constant("depthCompareOp", state.tests.depthCompareOp);
    number("depthBoundsTestEnable", state.tests.depthBoundsTestEnable);
    number("stencilTestEnable", state.tests.stencilTestEnable);
    if (state.tests.stencilTestEnable) face("front", state.tests.front);
    if (state.tests.stencilTestEnable) face("back", state.tests.back);
    if (state.has_logic) constant("logicOp", state.logic);
    if (state.masked_colours) number("masked_attachments", state.masked_colours);
    blends(state, colours);
    close('}');
  }
};

bool has_depth_from_minus_one(const ListState& list) {
  using Setting = call::CmdSetDepthClipNegativeOneToOneEXT;
  const Pipeline& pipeline = *list.draw_pipeline();
  if (pipeline.is_dynamic(VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT)) {
    const auto* const set = list.settings[std::to_underlying(Setting::kId)].as<Setting>();
    return set && set->negativeOneToOne;
  }
  const auto* const ports = pipeline.given.pViewportState;
  const auto* const control =
      find_in<VkPipelineViewportDepthClipControlCreateInfoEXT>(ports ? ports->pNext : nullptr);
  return control && control->negativeOneToOne;
}

}  // namespace

std::string topology_name(const DrawState& state) {
  constexpr std::array kNames{
      "POINTLIST",   "LINELIST",     "LINESTRIP",     "TRIANGLELIST",     "TRIANGLESTRIP",
      "TRIANGLEFAN", "LINELIST_ADJ", "LINESTRIP_ADJ", "TRIANGLELIST_ADJ", "TRIANGLESTRIP_ADJ"};
  const auto index = static_cast<uint32_t>(state.assembly.topology);
  return index < kNames.size() ? kNames[index]
                               : text("{}_CONTROL_POINT_PATCHLIST", state.control_points);
}

std::string state_json(const ListState& list, const DrawState& state) {
  StateWriter out;
  out.open('{');
  out.viewports_and_scissors(state);
  out.reals("blend_factor", state.blend_constants);
  out.number("stencil_reference", state.tests.front.reference);
  if (state.tests.back.reference != state.tests.front.reference)
    out.number("back_stencil_reference", state.tests.back.reference);
  out.reals("depth_bounds", std::array{state.tests.minDepthBounds, state.tests.maxDepthBounds});
  if (const auto& raster = state.raster; raster.depthBiasEnable) {
    out.reals("depth_bias", std::array{raster.depthBiasConstantFactor, raster.depthBiasClamp,
                                       raster.depthBiasSlopeFactor});
  }
  if (state.assembly.primitiveRestartEnable) out.key("strip_cut").string("ALL_ONES");
  if (has_depth_from_minus_one(list)) out.key("depth_from_minus_one").literal("true");
  out.in_effect(state, list.scope.pass ? list.scope.pass->now().colours.size() : 0);
  if (list.draw_pipeline()->is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
    out.key("input_layout").literal(input_layout_json(state.input));
  out.close('}');
  return out.take();
}

}  // namespace fp::vk
