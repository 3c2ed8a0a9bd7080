#include "kit/passes.h"

#include <deque>

#include "kit/kit.h"
#include "spirv/corners.vert.h"
#include "spirv/cover.vert.h"

namespace scenes {
namespace {

VkAttachmentDescription describe(const Attachment& attachment) {
  const Image& image = *attachment.image;
  const bool loaded = attachment.load == VK_ATTACHMENT_LOAD_OP_LOAD;
  return {.format = image.desc.format,
          .samples = image.desc.samples,
          .loadOp = attachment.load,
          .storeOp = attachment.store,
          .stencilLoadOp = attachment.load,
          .stencilStoreOp = attachment.store,
          .initialLayout = loaded ? image.target_layout() : VK_IMAGE_LAYOUT_UNDEFINED,
          .finalLayout = attachment.final_layout};
}

// All of one subpass, or of what is outside, before all of another.
VkSubpassDependency dependency(uint32_t from, uint32_t to) {
  const auto stages = [](uint32_t subpass) -> VkPipelineStageFlags {
    return subpass == VK_SUBPASS_EXTERNAL
               ? kAllStages
               : VkPipelineStageFlags{VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT};
  };
  return {.srcSubpass = from,
          .dstSubpass = to,
          .srcStageMask = stages(from),
          .dstStageMask = stages(to),
          .srcAccessMask = kAnyAccess,
          .dstAccessMask = kAnyAccess};
}

VkRenderPass make_render_pass(Kit& kit, const std::vector<Attachment>& attachments,
                              const std::vector<Subpass>& subpasses) {
  using References = std::vector<VkAttachmentReference>;
  std::deque<References> lists;
  const auto refer = [&](const Words& numbers, VkImageLayout layout) -> const References& {
    References& list = lists.emplace_back();
    for (const uint32_t number : numbers) {
      if (attachments[number].image->is_depth() == (layout == kDepthTarget))
        list.push_back({.attachment = number, .layout = layout});
    }
    return list;
  };
  std::vector<VkAttachmentDescription> described;
  for (const Attachment& attachment : attachments) described.push_back(describe(attachment));
  std::vector<VkSubpassDescription> steps;
  std::vector<VkSubpassDependency> dependencies;
  for (const Subpass& subpass : subpasses) {
    const uint32_t number = count_of(steps);
    dependencies.push_back(dependency(VK_SUBPASS_EXTERNAL, number));
    dependencies.push_back(dependency(number, VK_SUBPASS_EXTERNAL));
    for (uint32_t earlier = 0; earlier < number; ++earlier)
      dependencies.push_back(dependency(earlier, number));
    const References& colours = refer(subpass.targets, kTarget);
    steps.push_back({.inputAttachmentCount = count_of(subpass.inputs),
                     .pInputAttachments = refer(subpass.inputs, kRead).data(),
                     .colorAttachmentCount = count_of(colours),
                     .pColorAttachments = colours.data(),
                     .pResolveAttachments = refer(subpass.resolves, kTarget).data(),
                     .pDepthStencilAttachment = refer(subpass.targets, kDepthTarget).data(),
                     .preserveAttachmentCount = count_of(subpass.preserved),
                     .pPreserveAttachments = subpass.preserved.data()});
  }
  return kit.make(vkCreateRenderPass, vkDestroyRenderPass,
                  {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                   .attachmentCount = count_of(described),
                   .pAttachments = described.data(),
                   .subpassCount = count_of(steps),
                   .pSubpasses = steps.data(),
                   .dependencyCount = count_of(dependencies),
                   .pDependencies = dependencies.data()});
}

}  // namespace

Pass make_pass(Kit& kit, std::vector<Attachment> attachments, std::vector<Subpass> subpasses) {
  if (subpasses.empty()) subpasses.push_back({.targets = series(0, attachments.size())});
  std::vector<VkImageView> views;
  for (Attachment& each : attachments) {
    if (each.final_layout == VK_IMAGE_LAYOUT_UNDEFINED)
      each.final_layout = each.image->target_layout();
    views.push_back(each.view ? each.view : each.image->view);
  }
  const VkRenderPass handle = make_render_pass(kit, attachments, subpasses);
  const VkFramebuffer framebuffer = kit.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                             {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = handle,
                                              .attachmentCount = count_of(views),
                                              .pAttachments = views.data(),
                                              .width = kSide,
                                              .height = kSide,
                                              .layers = 1});
  return {.handle = handle, .framebuffer = framebuffer, .attachments = std::move(attachments)};
}

DrawState::DrawState(Kit& kit, Shader fragment, VkRenderPass pass)
    : stages{kit.stage(VK_SHADER_STAGE_VERTEX_BIT, cover_vert),
             kit.stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)},
      info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
           .pNext = pass ? nullptr : &rendering,
           .stageCount = 2,
           .pStages = stages,
           .pVertexInputState = &vertices,
           .pInputAssemblyState = &assembly,
           .pViewportState = &viewports,
           .pRasterizationState = &raster,
           .pMultisampleState = &samples,
           .pDepthStencilState = &depth,
           .pColorBlendState = &blend,
           .pDynamicState = &dynamic,
           .layout = kit.usual.pipeline,
           .renderPass = pass} {
  add_dynamic({VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR});
}

void DrawState::use_vertex_buffers(Kit& kit) {
  static constexpr VkVertexInputBindingDescription kBindings[] = {
      {.binding = 0, .stride = 8},
      {.binding = 1, .stride = 4, .inputRate = VK_VERTEX_INPUT_RATE_INSTANCE}};
  static constexpr VkVertexInputAttributeDescription kAttributes[] = {
      {.location = 0, .binding = 0, .format = VK_FORMAT_R32G32_UINT},
      {.location = 1, .binding = 1, .format = VK_FORMAT_R32_UINT}};
  stages[0] = kit.stage(VK_SHADER_STAGE_VERTEX_BIT, corners_vert);
  vertices.vertexBindingDescriptionCount = count_of(kBindings);
  vertices.pVertexBindingDescriptions = kBindings;
  vertices.vertexAttributeDescriptionCount = count_of(kAttributes);
  vertices.pVertexAttributeDescriptions = kAttributes;
}

void DrawState::add_dynamic(std::initializer_list<VkDynamicState> states) {
  dynamic_states.insert(dynamic_states.end(), states);
  dynamic.dynamicStateCount = count_of(dynamic_states);
  dynamic.pDynamicStates = dynamic_states.data();
}

Words corners_of(VkRect2D rect) {
  const uint32_t left = rect.offset.x, top = rect.offset.y;
  const uint32_t right = left + rect.extent.width, bottom = top + rect.extent.height;
  return {left, top, right, top, left, bottom, right, bottom};
}

}  // namespace scenes
