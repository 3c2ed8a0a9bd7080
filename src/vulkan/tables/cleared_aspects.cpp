#include "vulkan/tables/cleared_aspects.h"

namespace fp::vk {
namespace {

using Aspects = std::vector<VkImageAspectFlags>;

Aspects of_rendering(const VkRenderingInfo& begin) {
  Aspects all;
  const auto add = [&](const VkRenderingAttachmentInfo* each, VkImageAspectFlags aspect) {
    if (each)
      all.push_back(each->imageView && each->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR ? aspect : 0);
  };
  for (const auto& each : items(begin.pColorAttachments, begin.colorAttachmentCount))
    add(&each, VK_IMAGE_ASPECT_COLOR_BIT);
  add(begin.pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT);
  add(begin.pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT);
  return all;
}

Aspects of_pass_object(const RenderPass& pass, uint32_t values) {
  Aspects all(values);
  for (uint32_t number = 0; number < std::min<size_t>(values, pass.attachments.size()); ++number) {
    const Access target = pass.access_to(number, Role::Clear);
    for (uint32_t plane = 0; target && plane < 2; ++plane) {
      if (pass.cleared_planes(number) >> plane & 1)
        all[number] |= aspect_of(image_of(*target.resource).info.format, plane);
    }
  }
  return all;
}

}  // namespace

std::vector<VkImageAspectFlags> cleared_aspects(const Action& action) {
  const api::Call& made = action.call;
  if (const auto* begin = made.as<call::CmdBeginRendering>())
    return of_rendering(*begin->pRenderingInfo);
  if (const auto* begin = made.as<call::CmdBeginRenderPass>())
    return of_pass_object(*action.pass(), begin->pRenderPassBegin->clearValueCount);
  if (const auto* begin = made.as<call::CmdBeginRenderPass2>())
    return of_pass_object(*action.pass(), begin->pRenderPassBegin->clearValueCount);
  Aspects all;
  if (const auto* clear = made.as<call::CmdClearAttachments>()) {
    for (const auto& each : items(clear->pAttachments, clear->attachmentCount))
      all.push_back(each.aspectMask);
  }
  return all;
}

}  // namespace fp::vk
