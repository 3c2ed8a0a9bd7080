// Frames that are presented to no display. The tool picks one of them by its number.
#include <algorithm>

#include "kit/kit.h"
#include "spirv/tint.frag.h"

namespace scenes {
namespace {

constexpr VkFormat kShownFormat = VK_FORMAT_B8G8R8A8_UNORM;
constexpr VkImageUsageFlags kShownUsage =
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;

VkSurfaceKHR make_surface(const Kit& kit) {
  const auto create = reinterpret_cast<PFN_vkCreateHeadlessSurfaceEXT>(
      vkGetInstanceProcAddr(kit.instance, "vkCreateHeadlessSurfaceEXT"));
  const VkHeadlessSurfaceCreateInfoEXT info{.sType =
                                                VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  VkSurfaceKHR surface;
  ok(create(kit.instance, &info, nullptr, &surface));
  // Another driver may be the one that has the extension.
  VkBool32 supported = VK_FALSE;
  vkGetPhysicalDeviceSurfaceSupportKHR(kit.adapter, kit.queue.family, surface, &supported);
  if (!supported) skip("the driver cannot present to a headless surface");
  return surface;
}

VkSwapchainKHR make_swap_chain(Kit& kit, VkSurfaceKHR surface) {
  VkSurfaceCapabilitiesKHR offered;
  ok(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(kit.adapter, surface, &offered));
  const auto formats =
      listed<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, kit.adapter, surface);
  if (!std::ranges::contains(formats, kShownFormat, &VkSurfaceFormatKHR::format) ||
      (kShownUsage & ~offered.supportedUsageFlags))
    skip("the driver has no such swap chain");
  return kit.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                  {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                   .surface = surface,
                   .minImageCount = offered.minImageCount,
                   .imageFormat = kShownFormat,
                   .imageExtent = kWhole.extent,
                   .imageArrayLayers = 1,
                   .imageUsage = kShownUsage,
                   .preTransform = offered.currentTransform,
                   .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                   .presentMode = VK_PRESENT_MODE_FIFO_KHR});
}

SCENE(presented_frames, "--frame 3") {
  Kit kit({.instance_extensions = {VK_KHR_SURFACE_EXTENSION_NAME,
                                   VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME},
           .extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}});
  const VkSurfaceKHR surface = make_surface(kit);
  const VkSwapchainKHR chain = make_swap_chain(kit, surface);
  std::vector<Image> images;
  for (const VkImage handle : listed<VkImage>(vkGetSwapchainImagesKHR, kit.device, chain)) {
    Image& image = images.emplace_back(Image{.name = "shown " + std::to_string(images.size()),
                                             .desc = {.format = kShownFormat},
                                             .handle = handle});
    image.view = kit.view(image, VK_IMAGE_VIEW_TYPE_2D, image.all());
    kit.name(VK_OBJECT_TYPE_IMAGE, handle, image.name);
  }
  Buffer& words = kit.buffer("words");
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  Buffer& screenshot = kit.buffer("screenshot", {.words = Words(kTexels), .mapped = true});
  for (uint32_t frame = 1; frame <= 5; ++frame) {
    set_captured(frame == 3);
    const VkSemaphore acquired = kit.semaphore(), drawn = kit.semaphore();
    uint32_t index;
    ok(vkAcquireNextImageKHR(kit.device, chain, UINT64_MAX, acquired, VK_NULL_HANDLE, &index));
    Image& image = images[index];
    const Pass pass = make_pass(kit, {{.image = &image,
                                       .load = kClear,
                                       .clear = {.color = {.float32 = {1, 0, 0, 1}}},
                                       .final_layout = kCopyFrom}});
    Commands& list = kit.commands();
    list.add(words, source, frame);
    list.begin(pass);
    list.draw(kit.graphics(tint_frag, pass.handle), kMiddle, {.value = 0xff000000 | frame << 8});
    vkCmdEndRenderPass(list);
    image.fill(0xffff0000);
    image.paint(kMiddle, 0xff000000 | frame << 8);
    image.expect("target");
    const VkBufferImageCopy region{.imageSubresource = image.layers(),
                                   .imageExtent = image.extent(0)};
    vkCmdCopyImageToBuffer(list, image, kCopyFrom, screenshot, 1, &region);
    screenshot.model(image.at());
    screenshot.expect("transfer");
    list.barrier();
    list.move(image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    Kit::submit({&list}, {.wait = acquired, .signal = drawn});
    const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &drawn,
                                   .swapchainCount = 1,
                                   .pSwapchains = &chain,
                                   .pImageIndices = &index};
    ok(vkQueuePresentKHR(kit.queue.handle, &present));
    image.expect("present");
    ok(vkQueueWaitIdle(kit.queue.handle));
    require(std::ranges::equal(image.at(), std::span(screenshot.mapped, kTexels)));
  }
  kit.check();
  expect_passes({1});
  for (const Image& image : images) kit.destroy(image.view);
  kit.destroy(chain);
  vkDestroySurfaceKHR(kit.instance, surface, nullptr);
}

}  // namespace
}  // namespace scenes
