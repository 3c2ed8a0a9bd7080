#include "vulkan_game/screen.h"

namespace fp::bench {

Screen::Screen(const Gpu& gpu, uint32_t side) : gpu_(gpu), side_(static_cast<int32_t>(side)) {
  if (!gpu.surface()) return;
  VkSurfaceCapabilitiesKHR offered;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu.adapter(), gpu.surface(), &offered),
        "asking what the surface can do");
  const VkSurfaceFormatKHR format =
      listed<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, gpu.adapter(), gpu.surface())
          .at(0);
  chain_ = gpu.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                    {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                     .surface = gpu.surface(),
                     .minImageCount = offered.minImageCount,
                     .imageFormat = format.format,
                     .imageColorSpace = format.colorSpace,
                     .imageExtent = {side, side},
                     .imageArrayLayers = 1,
                     .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                     .preTransform = offered.currentTransform,
                     .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                     .presentMode = VK_PRESENT_MODE_FIFO_KHR},
                    "making a swap chain");
  images_ = listed<VkImage>(vkGetSwapchainImagesKHR, gpu.device(), chain_.get());
  while (semaphores_.size() <= images_.size()) semaphores_.push_back(gpu.make_semaphore());
  acquired_ = semaphores_.back().get();
}

void Screen::acquire() {
  if (!chain_) return;
  check(vkAcquireNextImageKHR(gpu_.device(), chain_.get(), UINT64_MAX, acquired_, VK_NULL_HANDLE,
                              &index_),
        "acquiring an image");
  drawn_ = semaphores_[index_].get();
}

void Screen::copy_from(VkCommandBuffer list, VkImage image) const {
  if (!chain_) return;
  const VkImageSubresourceLayers only{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
  const VkOffset3D corner{side_, side_, 1};
  const VkImageBlit all{.srcSubresource = only,
                        .srcOffsets = {{}, corner},
                        .dstSubresource = only,
                        .dstOffsets = {{}, corner}};
  transition(list, image, kSampled, kCopiedFrom);
  transition(list, images_[index_], {.stages = kCopiedTo.stages}, kCopiedTo);
  vkCmdBlitImage(list, image, kCopiedFrom.layout, images_[index_], kCopiedTo.layout, 1, &all,
                 VK_FILTER_NEAREST);
  transition(
      list, images_[index_], kCopiedTo,
      {.stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
  transition(list, image, kCopiedFrom, kSampled);
}

void Screen::join(VkSubmitInfo& submission) const {
  if (!chain_) return;
  static constexpr VkPipelineStageFlags kWaiting = VK_PIPELINE_STAGE_TRANSFER_BIT;
  submission.waitSemaphoreCount = submission.signalSemaphoreCount = 1;
  submission.pWaitSemaphores = &acquired_;
  submission.pWaitDstStageMask = &kWaiting;
  submission.pSignalSemaphores = &drawn_;
}

void Screen::present() const {
  if (!chain_) return;
  const VkSwapchainKHR chain = chain_.get();
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &drawn_,
                              .swapchainCount = 1,
                              .pSwapchains = &chain,
                              .pImageIndices = &index_};
  check(vkQueuePresentKHR(gpu_.queue(), &info), "presenting");
}

}  // namespace fp::bench
