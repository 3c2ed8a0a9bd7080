#include "vulkan/intercept/pipeline_info.h"

#include <algorithm>

namespace fp::vk::hook {
namespace {

constexpr VkFlags kInput = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
constexpr VkFlags kGeometry = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
constexpr VkFlags kFragments = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
constexpr VkFlags kOutput = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

VkFlags parts_described(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* parts = find_in<VkGraphicsPipelineLibraryCreateInfoEXT>(info.pNext))
    return parts->flags;
  const auto* const linked = find_in<VkPipelineLibraryCreateInfoKHR>(info.pNext);
  const auto* const newer = find_in<VkPipelineCreateFlags2CreateInfo>(info.pNext);
  const bool is_library = (newer ? newer->flags : info.flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  return is_library || (linked && linked->libraryCount > 0)
             ? 0
             : kInput | kGeometry | kFragments | kOutput;
}

SubpassUses::Use attachments_used(const VkGraphicsPipelineCreateInfo& info, VkFlags parts,
                                  const Registry& registry) {
  if (const ObjectPtr pass = registry.find(VK_OBJECT_TYPE_RENDER_PASS, bits_of(info.renderPass))) {
    const auto& all = pass->facts<SubpassUses>().all;
    return info.subpass < all.size() ? all[info.subpass] : SubpassUses::Use{};
  }
  if ((parts & kOutput) == 0) return {.depth = true};
  const auto* const formats = find_in<VkPipelineRenderingCreateInfo>(info.pNext);
  if (!formats) return {};
  return {.colour = formats->colorAttachmentCount > 0,
          .depth = formats->depthAttachmentFormat || formats->stencilAttachmentFormat};
}

void add_subpasses(const auto* pass, std::vector<SubpassUses::Use>& all) {
  if (!pass) return;
  const auto is_used = [](const auto& each) { return each.attachment != VK_ATTACHMENT_UNUSED; };
  for (const auto& each : items(pass->pSubpasses, pass->subpassCount)) {
    all.push_back({.colour = std::ranges::any_of(
                       items(each.pColorAttachments, each.colorAttachmentCount), is_used),
                   .depth = std::ranges::any_of(items(each.pDepthStencilAttachment, 1), is_used)});
  }
}

}  // namespace

SubpassUses::SubpassUses(const Object& pass) {
  add_subpasses(pass.as<VkRenderPassCreateInfo>(), all);
  add_subpasses(pass.as<VkRenderPassCreateInfo2>(), all);
}

VkGraphicsPipelineCreateInfo without_ignored(VkGraphicsPipelineCreateInfo info,
                                             const Registry& registry, ChainEdit& edit) {
  const auto is_dynamic = [&](auto... parts) {
    const auto* const all = info.pDynamicState;
    return all &&
           (std::ranges::contains(items(all->pDynamicStates, all->dynamicStateCount), parts) ||
            ...);
  };
  const auto keep_if = [](bool is_used, auto*& pointer) {
    if (!is_used) pointer = nullptr;
    return pointer != nullptr;
  };
  const auto own = [&](auto*& pointer) -> auto& {
    auto& copy = edit.copy_of(pointer, 1)[0];
    pointer = &copy;
    return copy;
  };
  const VkFlags parts = parts_described(info);
  if (!keep_if(parts & (kGeometry | kFragments), info.pStages)) info.stageCount = 0;
  VkShaderStageFlags stages = 0;
  for (const auto& each : items(info.pStages, info.stageCount)) stages |= each.stage;
  const bool has_input = (parts & kInput) && (stages & VK_SHADER_STAGE_MESH_BIT_EXT) == 0;
  keep_if(has_input && !is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT), info.pVertexInputState);
  keep_if(has_input, info.pInputAssemblyState);
  keep_if((parts & kGeometry) && (stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT),
          info.pTessellationState);
  const bool rasterises = !keep_if(parts & kGeometry, info.pRasterizationState) ||
                          !info.pRasterizationState->rasterizerDiscardEnable ||
                          is_dynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
  if (keep_if(rasterises && (parts & kGeometry), info.pViewportState)) {
    auto& ports = own(info.pViewportState);
    keep_if(!is_dynamic(VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
            ports.pViewports);
    keep_if(!is_dynamic(VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT),
            ports.pScissors);
  }
  if (keep_if(rasterises && (parts & (kFragments | kOutput)), info.pMultisampleState))
    keep_if(!is_dynamic(VK_DYNAMIC_STATE_SAMPLE_MASK_EXT), own(info.pMultisampleState).pSampleMask);
  const SubpassUses::Use used = attachments_used(info, parts, registry);
  keep_if(rasterises && (parts & kFragments) && used.depth, info.pDepthStencilState);
  if (keep_if(rasterises && (parts & kOutput) && used.colour, info.pColorBlendState)) {
    keep_if(!is_dynamic(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) ||
                !is_dynamic(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) ||
                !is_dynamic(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT),
            own(info.pColorBlendState).pAttachments);
  }
  if (info.renderPass || (parts & kOutput) == 0) {
    if (auto* formats = edit.own<VkPipelineRenderingCreateInfo>(info.pNext))
      *formats = {.sType = formats->sType, .pNext = formats->pNext, .viewMask = formats->viewMask};
  }
  if (is_dynamic(VK_DYNAMIC_STATE_DISCARD_RECTANGLE_EXT)) {
    if (auto* discards = edit.own<VkPipelineDiscardRectangleStateCreateInfoEXT>(info.pNext))
      discards->pDiscardRectangles = nullptr;
  }
  info.basePipelineHandle = nullptr;
  return info;
}

}  // namespace fp::vk::hook
