// Swap chains, whose images a capture describes as plain ones.
#include "vulkan/intercept/hooks.h"

namespace fp::vk::hook {
namespace {

std::shared_ptr<SwapChain> describe_swap_chain(LiveDevice& device,
                                               const VkSwapchainCreateInfoKHR& info) {
  VkImageFormatListCreateInfo formats{kTagOf<VkImageFormatListCreateInfo>};
  if (const auto* given = find_in<VkImageFormatListCreateInfo>(info.pNext)) formats = *given;
  formats.pNext = nullptr;
  const VkImageCreateInfo image{
      .sType = kTagOf<VkImageCreateInfo>,
      .pNext = formats.viewFormatCount > 0 ? &formats : nullptr,
      .flags = info.flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR
                   ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
                   : 0U,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = info.imageFormat,
      .extent = {info.imageExtent.width, info.imageExtent.height, 1},
      .mipLevels = 1,
      .arrayLayers = info.imageArrayLayers,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = info.imageUsage};
  return std::make_shared<SwapChain>(device.registry.describe(VK_OBJECT_TYPE_IMAGE, &image));
}

VKAPI_ATTR VkResult VKAPI_CALL CreateSwapchainKHR(VkDevice handle,
                                                  const VkSwapchainCreateInfoKHR* given,
                                                  const VkAllocationCallbacks* allocator,
                                                  VkSwapchainKHR* made) {
  LiveDevice& device = device_of(handle);
  VkSwapchainCreateInfoKHR info = *given;
  VkSurfaceCapabilitiesKHR surface{};
  device.gpu.instance.GetPhysicalDeviceSurfaceCapabilitiesKHR(device.gpu.adapter, info.surface,
                                                              &surface);
  info.imageUsage |= surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  const VkResult result = device.gpu.functions.CreateSwapchainKHR(handle, &info, allocator, made);
  if (result >= 0)
    record::guarded(
        [&] { device.swap_chains.add(bits_of(*made), describe_swap_chain(device, info)); });
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL GetSwapchainImagesKHR(VkDevice handle, VkSwapchainKHR swap_chain,
                                                     uint32_t* count, VkImage* images) {
  LiveDevice& device = device_of(handle);
  const VkResult result =
      device.gpu.functions.GetSwapchainImagesKHR(handle, swap_chain, count, images);
  const std::shared_ptr<SwapChain> chain = device.swap_chains.find(bits_of(swap_chain));
  if (result < 0 || !images || !chain) return result;
  record::guarded([&] {
    for (size_t i = chain->images.size(); i < *count; ++i) {
      const auto image = std::make_shared<Object>();
      image->traits = kOfSwapChain;
      chain->images.push_back(follow(device, VK_OBJECT_TYPE_IMAGE, bits_of(images[i]),
                                     chain->prototype->any_info(), image));
    }
  });
  return result;
}

VKAPI_ATTR void VKAPI_CALL DestroySwapchainKHR(VkDevice handle, VkSwapchainKHR swap_chain,
                                               const VkAllocationCallbacks* allocator) {
  LiveDevice& device = device_of(handle);
  if (const std::shared_ptr<SwapChain> chain = device.swap_chains.remove(bits_of(swap_chain))) {
    for (const ObjectPtr& image : chain->images) {
      // A newer swap chain may have taken its handle over.
      if (image && device.registry.find(image->type, image->handle) == image)
        forget(device, image->type, image->handle);
    }
  }
  device.gpu.functions.DestroySwapchainKHR(handle, swap_chain, allocator);
}

}  // namespace

std::vector<Hook> swap_chain_hooks() {
  return {FP_HOOK(CreateSwapchainKHR), FP_HOOK(GetSwapchainImagesKHR),
          FP_HOOK(DestroySwapchainKHR)};
}

}  // namespace fp::vk::hook
