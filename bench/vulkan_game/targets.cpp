#include "vulkan_game/targets.h"

#include <algorithm>

namespace fp::bench {
namespace {

constexpr VkClearColorValue kSkyColour{.float32 = {kSky[0], kSky[1], kSky[2], kSky[3]}};

}  // namespace

Targets::Targets(const Gpu& gpu, const Options& options)
    : begin(reinterpret_cast<decltype(begin)>(
          vkGetDeviceProcAddr(gpu.device(), "vkCmdBeginRenderingKHR"))),
      end(reinterpret_cast<decltype(end)>(
          vkGetDeviceProcAddr(gpu.device(), "vkCmdEndRenderingKHR"))),
      area{.extent = {options.target, options.target}} {
  constexpr VkImageUsageFlags kUsage =
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  const auto format_of = [](uint32_t index) {
    return kTargetFormats[index % kTargetFormats.size()];
  };
  VkMemoryRequirements any{.memoryTypeBits = ~0U};
  for (uint32_t index = 0; index < kTargets; ++index) {
    colours[index].image = gpu.make_image(format_of(index), area.extent, kUsage);
    const VkMemoryRequirements needs = gpu.needs(colours[index].image.get());
    any.size = std::max(any.size, needs.size);
    any.memoryTypeBits &= needs.memoryTypeBits;
  }
  const uint32_t places = options.bindless ? kPlacesOfTargets : kTargets;
  while (memory.size() < places) memory.push_back(gpu.allocate(any));

  const List list = gpu.make_list();
  const VkImageSubresourceRange all = all_of();
  list.open();
  for (uint32_t index = 0; index < kTargets; ++index) {
    const VkImage image = colours[index].image.get();
    gpu.bind(image, memory[index % places].get());
    colours[index].view = gpu.make_view(image, format_of(index));
    if (options.bindless) continue;
    // The first pass reads the last target.
    transition(list.calls, image, {}, kCopiedTo);
    vkCmdClearColorImage(list.calls, image, kCopiedTo.layout, &kSkyColour, 1, &all);
    transition(list.calls, image, kCopiedTo, kSampled);
  }
  depth.image =
      gpu.make_image(kDepthFormat, area.extent, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  gpu.bind(depth.image.get(),
           memory.emplace_back(gpu.allocate(gpu.needs(depth.image.get()))).get());
  depth.view = gpu.make_view(depth.image.get(), kDepthFormat, VK_IMAGE_ASPECT_DEPTH_BIT);
  transition(list.calls, depth.image.get(), {}, kDepthTested, VK_IMAGE_ASPECT_DEPTH_BIT);
  gpu.run(list);
}

void Targets::begin_rendering(VkCommandBuffer list, uint32_t target, bool clears) const {
  const VkRenderingAttachmentInfo colour{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = colours[target].view.get(),
      .imageLayout = kDrawnTo.layout,
      .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
      .clearValue = {.color = kSkyColour}};
  const VkRenderingAttachmentInfo farthest{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = depth.view.get(),
                                           .imageLayout = kDepthTested.layout,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .clearValue = {.depthStencil = {.depth = 1}}};
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = area,
                             .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &colour,
                             .pDepthAttachment = &farthest};
  memory_barrier(list, kDepthTested, kDepthTested);
  begin(list, &info);
}

}  // namespace fp::bench
