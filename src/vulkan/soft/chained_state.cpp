#include "vulkan/soft/chained_state.h"

#include <cmath>
#include "vulkan/soft/chains.h"

namespace fp::vk::soft {
namespace {

// The member of a structure, if there is one.
template <class Struct, class Value>
Value member_or(const Struct* structure, Value Struct::* member,
                std::type_identity_t<Value> otherwise = {}) {
  return structure ? structure->*member : otherwise;
}

template <class Chained, class Value>
Value chained_member(const auto* structure, Value Chained::* member,
                     std::type_identity_t<Value> otherwise = {}) {
  return member_or(chained_to<Chained>(structure), member, otherwise);
}

class ChainReader {
 public:
  ChainReader(const ListState& list, const DrawState& state)
      : list_(list), state_(state), pipeline_(*list.draw_pipeline()), given_(pipeline_.given) {}

  ChainedState run() const {
    using namespace call;
    const auto* const raster = given_.pRasterizationState;
    require_known_chains();
    if (!state_.raster.rasterizerDiscardEnable) refuse_lacks();
    return {
        .clips_depth =
            pick(VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT, &CmdSetDepthClipEnableEXT::depthClipEnable,
                 chained_member(
                     raster, &VkPipelineRasterizationDepthClipStateCreateInfoEXT::depthClipEnable,
                     !state_.raster.depthClampEnable)) != VK_FALSE,
        .depth_from_minus_one =
            pick(VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT,
                 &CmdSetDepthClipNegativeOneToOneEXT::negativeOneToOne,
                 chained_member(
                     given_.pViewportState,
                     &VkPipelineViewportDepthClipControlCreateInfoEXT::negativeOneToOne)) !=
            VK_FALSE,
        .clamp_range = clamp_range(),
        .last_provokes =
            pick(VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT,
                 &CmdSetProvokingVertexModeEXT::provokingVertexMode,
                 chained_member(raster, &VkPipelineRasterizationProvokingVertexStateCreateInfoEXT::
                                            provokingVertexMode)) ==
            VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT,
        .lines =
            pick(VK_DYNAMIC_STATE_LINE_RASTERIZATION_MODE_EXT,
                 &CmdSetLineRasterizationModeEXT::lineRasterizationMode,
                 chained_member(
                     raster, &VkPipelineRasterizationLineStateCreateInfo::lineRasterizationMode)),
        .stipples =
            pick(VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT,
                 &CmdSetLineStippleEnableEXT::stippledLineEnable,
                 chained_member(raster,
                                &VkPipelineRasterizationLineStateCreateInfo::stippledLineEnable)) !=
            VK_FALSE,
        .lower_left_origin =
            pick(
                VK_DYNAMIC_STATE_TESSELLATION_DOMAIN_ORIGIN_EXT,
                &CmdSetTessellationDomainOriginEXT::domainOrigin,
                chained_member(given_.pTessellationState,
                               &VkPipelineTessellationDomainOriginStateCreateInfo::domainOrigin)) ==
            VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT,
        .stream = pick(
            VK_DYNAMIC_STATE_RASTERIZATION_STREAM_EXT,
            &CmdSetRasterizationStreamEXT::rasterizationStream,
            chained_member(raster,
                           &VkPipelineRasterizationStateStreamCreateInfoEXT::rasterizationStream)),
        .shades_each_sample = shades_each_sample()};
  }

 private:
  // Null unless the pipeline leaves that part to a call, and one has set it.
  template <class Setting>
  const Setting* called(VkDynamicState part) const {
    return pipeline_.is_dynamic(part) ? latest(Setting::kId).template as<Setting>() : nullptr;
  }
  const api::Call& latest(CallId id) const { return list_.settings[std::to_underlying(id)]; }

  template <class Setting, class Value>
  Value pick(VkDynamicState part, Value Setting::* member,
             std::type_identity_t<Value> fixed) const {
    return member_or(called<Setting>(part), member, fixed);
  }

  // Null unless the pipeline or one of its libraries has it.
  template <class Chained>
  const Chained* of_any_part() const {
    for (const Object* part : pipeline_.parts) {
      if (const Chained* found = chained_to<Chained>(part->any_info())) return found;
    }
    return nullptr;
  }

  void require_known_chains() const {
    for (const Object* part : pipeline_.parts)
      require_known<VkPipelineRenderingCreateInfo, VkPipelineLibraryCreateInfoKHR,
                    VkGraphicsPipelineLibraryCreateInfoEXT, VkPipelineCreateFlags2CreateInfo,
                    VkPipelineRobustnessCreateInfo, VkPipelineDiscardRectangleStateCreateInfoEXT,
                    VkPipelineFragmentShadingRateStateCreateInfoKHR,
                    VkRenderingAttachmentLocationInfo, VkRenderingInputAttachmentIndexInfo>(
          part->any_info());
    require_known<VkPipelineVertexInputDivisorStateCreateInfo>(given_.pVertexInputState);
    require_known<>(given_.pInputAssemblyState);
    require_known<VkPipelineTessellationDomainOriginStateCreateInfo>(given_.pTessellationState);
    require_known<VkPipelineViewportDepthClipControlCreateInfoEXT,
                  VkPipelineViewportDepthClampControlCreateInfoEXT>(given_.pViewportState);
    require_known<
        VkPipelineRasterizationDepthClipStateCreateInfoEXT,
        VkPipelineRasterizationProvokingVertexStateCreateInfoEXT,
        VkPipelineRasterizationLineStateCreateInfo, VkPipelineRasterizationStateStreamCreateInfoEXT,
        VkPipelineRasterizationConservativeStateCreateInfoEXT, VkDepthBiasRepresentationInfoEXT>(
        given_.pRasterizationState);
    require_known<VkPipelineSampleLocationsStateCreateInfoEXT>(given_.pMultisampleState);
    require_known<>(given_.pDepthStencilState);
    require_known<VkPipelineColorWriteCreateInfoEXT,
                  VkPipelineColorBlendAdvancedStateCreateInfoEXT>(given_.pColorBlendState);
  }

  void refuse_lacks() const {
    using namespace call;
    const auto refuse = [](bool is_used, std::string_view what) {
      if (is_used) unknowable("the CPU lacks {}", what);
    };
    refuse(
        pick(VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT, &CmdSetAlphaToOneEnableEXT::alphaToOneEnable,
             member_or(given_.pMultisampleState,
                       &VkPipelineMultisampleStateCreateInfo::alphaToOneEnable)),
        "alpha to one");
    refuse(
        pick(VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT,
             &CmdSetSampleLocationsEnableEXT::sampleLocationsEnable,
             chained_member(given_.pMultisampleState,
                            &VkPipelineSampleLocationsStateCreateInfoEXT::sampleLocationsEnable)),
        "sample locations in Vulkan");
    refuse(pick(VK_DYNAMIC_STATE_CONSERVATIVE_RASTERIZATION_MODE_EXT,
                &CmdSetConservativeRasterizationModeEXT::conservativeRasterizationMode,
                chained_member(given_.pRasterizationState,
                               &VkPipelineRasterizationConservativeStateCreateInfoEXT::
                                   conservativeRasterizationMode)) !=
               VK_CONSERVATIVE_RASTERIZATION_MODE_DISABLED_EXT,
           "conservative rasterisation in Vulkan");
    refuse(pick(VK_DYNAMIC_STATE_DISCARD_RECTANGLE_ENABLE_EXT,
                &CmdSetDiscardRectangleEnableEXT::discardRectangleEnable,
                member_or(of_any_part<VkPipelineDiscardRectangleStateCreateInfoEXT>(),
                          &VkPipelineDiscardRectangleStateCreateInfoEXT::discardRectangleCount)),
           "discard rectangles");
    refuse(blends_in_advanced_ways(), "advanced blending");
    refuse(shades_coarsely(), "shading rates");
    refuse(moves_attachments(), "colour attachments at other locations than their own");
    refuse(has_other_bias(), "a depth bias in units other than the format's");
    refuse(reads_in_raster_order(), "input attachments that are read in the order of primitives");
  }

  bool blends_in_advanced_ways() const {
    const bool is_called =
        called<call::CmdSetColorBlendAdvancedEXT>(VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT);
    return std::ranges::any_of(state_.blends, [&](const VkPipelineColorBlendAttachmentState& each) {
      return each.blendEnable && (is_called || each.colorBlendOp > VK_BLEND_OP_MAX ||
                                  each.alphaBlendOp > VK_BLEND_OP_MAX);
    });
  }

  // A shader that gives a rate has a lack of its own.
  bool shades_coarsely() const {
    const auto* const own = of_any_part<VkPipelineFragmentShadingRateStateCreateInfoKHR>();
    const auto* const set =
        called<call::CmdSetFragmentShadingRateKHR>(VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
    const VkExtent2D* const size = set ? set->pFragmentSize : own ? &own->fragmentSize : nullptr;
    const std::optional<RenderPass>& pass = list_.scope.pass;
    return (size && (size->width > 1 || size->height > 1)) ||
           (pass && pass->now().shading_rate != VK_ATTACHMENT_UNUSED);
  }

  // What a call sets must be what the pipeline has.
  bool moves_attachments() const {
    const auto* const info = of_any_part<VkRenderingAttachmentLocationInfo>();
    if (!info) return false;
    const auto all = items(info->pColorAttachmentLocations, info->colorAttachmentCount);
    return !std::ranges::equal(all, std::views::iota(size_t{0}, all.size()));
  }

  bool has_other_bias() const {
    if (!state_.raster.depthBiasEnable || state_.raster.depthBiasConstantFactor == 0) return false;
    const auto* info = chained_to<VkDepthBiasRepresentationInfoEXT>(given_.pRasterizationState);
    if (pipeline_.is_dynamic(VK_DYNAMIC_STATE_DEPTH_BIAS)) {
      // The calls of a submission lie in their order.
      const auto* const set = called<call::CmdSetDepthBias2EXT>(VK_DYNAMIC_STATE_DEPTH_BIAS);
      const bool is_later = set && std::less()(latest(CallId::CmdSetDepthBias).bytes.data(),
                                               latest(CallId::CmdSetDepthBias2EXT).bytes.data());
      info = is_later ? chained_to<VkDepthBiasRepresentationInfoEXT>(set->pDepthBiasInfo) : nullptr;
    }
    return info && info->depthBiasRepresentation !=
                       VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORMAT_EXT;
  }

  // Those two structures have no other flags.
  bool reads_in_raster_order() const {
    const Shader* const shader = pipeline_.shader(Stage::Pixel);
    const bool is_ordered =
        member_or(given_.pColorBlendState, &VkPipelineColorBlendStateCreateInfo::flags) ||
        member_or(given_.pDepthStencilState, &VkPipelineDepthStencilStateCreateInfo::flags);
    return is_ordered && shader &&
           std::ranges::contains(shader->info.bindings, DeclaredKind::InputAttachment,
                                 &DeclaredBinding::kind);
  }

  std::optional<VkDepthClampRangeEXT> clamp_range() const {
    const auto range_in = [](const auto* given) -> std::optional<VkDepthClampRangeEXT> {
      if (!given || !given->pDepthClampRange ||
          given->depthClampMode != VK_DEPTH_CLAMP_MODE_USER_DEFINED_RANGE_EXT)
        return std::nullopt;
      return *given->pDepthClampRange;
    };
    const auto* const set =
        called<call::CmdSetDepthClampRangeEXT>(VK_DYNAMIC_STATE_DEPTH_CLAMP_RANGE_EXT);
    return set ? range_in(set)
               : range_in(chained_to<VkPipelineViewportDepthClampControlCreateInfoEXT>(
                     given_.pViewportState));
  }

  bool shades_each_sample() const {
    const auto* const info = given_.pMultisampleState;
    if (!info || !info->sampleShadingEnable) return false;
    const auto samples = static_cast<float>(state_.samples);
    const float least = std::ceil(info->minSampleShading * samples);
    if (least > 1 && least < samples) unknowable("the CPU lacks shading of only some samples");
    return least > 1;
  }

  const ListState& list_;
  const DrawState& state_;
  const Pipeline& pipeline_;
  const VkGraphicsPipelineCreateInfo& given_;
};

}  // namespace

ChainedState chained_state(const ListState& list, const DrawState& state) {
  return ChainReader(list, state).run();
}

}  // namespace fp::vk::soft
