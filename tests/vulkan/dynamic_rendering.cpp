// Render passes with no render pass object.
#include <bit>

#include "kit/kit.h"
#include "spirv/paint.frag.h"

namespace scenes {
namespace {

VkRenderingAttachmentInfo attached(const Image& image) {
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          .imageView = image.view,
          .imageLayout = image.layouts[0]};
}

void begin_rendering(const Commands& list, VkRenderingFlags flags,
                     const VkRenderingAttachmentInfo& colour,
                     const VkRenderingAttachmentInfo* depth_stencil = nullptr) {
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .flags = flags,
                             .renderArea = kWhole,
                             .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &colour,
                             .pDepthAttachment = depth_stencil,
                             .pStencilAttachment = depth_stencil};
  vkCmdBeginRendering(list, &info);
}

SCENE(dynamic_rendering) {
  Kit kit({.features13 = {.dynamicRendering = VK_TRUE}});
  Image& colour = kit.target("colour");
  Image& depth = kit.target("depth", {.format = VK_FORMAT_D32_SFLOAT_S8_UINT, .usage = kCopied});
  DrawState state(kit, paint_frag);
  state.rendering.depthAttachmentFormat = state.rendering.stencilAttachmentFormat =
      depth.desc.format;
  state.depth.stencilTestEnable = VK_TRUE;
  state.depth.front = state.depth.back = {.passOp = VK_STENCIL_OP_INCREMENT_AND_WRAP,
                                          .compareOp = VK_COMPARE_OP_ALWAYS,
                                          .writeMask = 0xff};
  Kit::begin();
  Commands& list = kit.commands();
  VkRenderingAttachmentInfo cleared = attached(depth);
  cleared.loadOp = kClear;
  cleared.storeOp = kNotStored;
  cleared.clearValue = depth_of(1, 6);
  begin_rendering(list, 0, attached(colour), &cleared);
  list.draw(kit.pipeline(state.info), kLeft, {.value = 1, .depth = 0.25F});
  vkCmdEndRendering(list);
  colour.paint(kLeft, 1);
  colour.expect("target");
  depth.fill(std::bit_cast<uint32_t>(1.0F));
  depth.paint(kLeft, std::bit_cast<uint32_t>(0.25F));
  depth.expect("target");
  depth.fill(6, kStencil);
  depth.paint(kLeft, 7, kStencil);
  depth.expect("target", kStencil);
  depth.parts.clear();

  list.barrier();
  const VkPipeline paint = kit.graphics(paint_frag);
  begin_rendering(list, 0, attached(colour));
  list.draw(paint, kTop, {.value = 2});
  list.draw(paint, kMiddle, {.value = 3});
  vkCmdEndRendering(list);
  colour.paint(kTop, 2);
  colour.paint(kMiddle, 3);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({1, 2});
}

// Nothing may come between the parts, so they are one pass. Only the first one clears.
SCENE(suspended_rendering) {
  constexpr VkRenderingFlags kSuspends = VK_RENDERING_SUSPENDING_BIT,
                             kResumes = VK_RENDERING_RESUMING_BIT;
  Kit kit({.features13 = {.dynamicRendering = VK_TRUE}});
  Image& colour = kit.target("colour");
  const VkPipeline paint = kit.graphics(paint_frag);
  VkRenderingAttachmentInfo cleared = attached(colour);
  cleared.loadOp = kClear;
  cleared.clearValue = colour_of(9);
  const auto draw_part = [&](const Commands& list, VkRenderingFlags flags, VkRect2D rect,
                             uint32_t value) {
    begin_rendering(list, flags, cleared);
    list.draw(paint, rect, {.value = value});
    vkCmdEndRendering(list);
    colour.paint(rect, value);
  };
  Kit::begin();
  Commands& first = kit.commands();
  Commands& second = kit.commands();
  colour.fill(9);
  draw_part(first, kSuspends, kLeft, 1);
  draw_part(first, kResumes | kSuspends, kTop, 2);
  draw_part(second, kResumes, kMiddle, 3);
  colour.expect("target");
  Kit::submit({&first, &second});
  kit.end();
  expect_passes({3});
}

SCENE(secondary_in_dynamic_rendering) {
  Kit kit({.features13 = {.dynamicRendering = VK_TRUE}});
  Image& colour = kit.target("colour");
  const VkCommandBufferInheritanceRenderingInfo formats{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &colour.desc.format,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkCommandBufferInheritanceInfo inherited{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .pNext = &formats};
  Commands& inner =
      kit.commands(kit.queue, VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inherited);
  inner.draw(kit.graphics(paint_frag), kMiddle, {.value = 1});
  inner.close();
  Kit::begin();
  Commands& list = kit.commands();
  begin_rendering(list, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT, attached(colour));
  vkCmdExecuteCommands(list, 1, &inner.handle);
  vkCmdEndRendering(list);
  colour.paint(kMiddle, 1);
  colour.expect("target");
  kit.run(list);
  kit.end();
  expect_passes({1});
}

}  // namespace
}  // namespace scenes
