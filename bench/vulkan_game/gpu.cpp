#include "vulkan_game/gpu.h"

#include <utility>

#include "base/error.h"

namespace fp::bench {

void check(VkResult result, const char* doing) {
  if (result < VK_SUCCESS)
    runtime_failed("{} failed with VkResult {}", doing, std::to_underlying(result));
}

void transition(VkCommandBuffer list, VkImage image, const Use& from, const Use& to,
                VkImageAspectFlags aspect) {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = from.access,
                                     .dstAccessMask = to.access,
                                     .oldLayout = from.layout,
                                     .newLayout = to.layout,
                                     .image = image,
                                     .subresourceRange = all_of(aspect)};
  vkCmdPipelineBarrier(list, from.stages, to.stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

void memory_barrier(VkCommandBuffer list, const Use& from, const Use& to) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = from.access,
                                .dstAccessMask = to.access};
  vkCmdPipelineBarrier(list, from.stages, to.stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

VkCommandBuffer List::open() const {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkResetCommandPool(device, pool.get(), 0), "resetting a pool");
  check(vkBeginCommandBuffer(calls, &begin), "beginning a command buffer");
  return calls;
}

Owned<VkDeviceMemory> Gpu::allocate(const VkMemoryRequirements& needs, Memory kind) const {
  constexpr VkMemoryPropertyFlags kMappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags kWanted[] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, kMappable,
                                               kMappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
  const VkMemoryPropertyFlags wanted = kWanted[std::to_underlying(kind)];
  for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
    if (!(needs.memoryTypeBits >> type & 1) || (wanted & ~memory_.memoryTypes[type].propertyFlags))
      continue;
    return make(vkAllocateMemory, vkFreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .allocationSize = needs.size,
                 .memoryTypeIndex = type},
                "allocating memory");
  }
  runtime_failed("the adapter has no memory with the properties {:#x} for a resource", wanted);
}

Owned<VkBuffer> Gpu::make_unbound_buffer(uint64_t size, VkBufferUsageFlags usage) const {
  return make(vkCreateBuffer, vkDestroyBuffer,
              {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage},
              "making a buffer");
}

Owned<VkImage> Gpu::make_image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage,
                               uint32_t mips) const {
  return make(vkCreateImage, vkDestroyImage,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
               .imageType = VK_IMAGE_TYPE_2D,
               .format = format,
               .extent = {size.width, size.height, 1},
               .mipLevels = mips,
               .arrayLayers = 1,
               .samples = VK_SAMPLE_COUNT_1_BIT,
               .usage = usage},
              "making an image");
}

VkMemoryRequirements Gpu::needs(VkBuffer buffer) const {
  VkMemoryRequirements found;
  vkGetBufferMemoryRequirements(device(), buffer, &found);
  return found;
}

VkMemoryRequirements Gpu::needs(VkImage image) const {
  VkMemoryRequirements found;
  vkGetImageMemoryRequirements(device(), image, &found);
  return found;
}

void Gpu::bind(VkBuffer buffer, VkDeviceMemory memory, uint64_t offset) const {
  check(vkBindBufferMemory(device(), buffer, memory, offset), "binding a buffer's memory");
}

void Gpu::bind(VkImage image, VkDeviceMemory memory, uint64_t offset) const {
  check(vkBindImageMemory(device(), image, memory, offset), "binding an image's memory");
}

Buffer Gpu::make_buffer(uint64_t size, VkBufferUsageFlags usage, Memory kind) const {
  Buffer made{.handle = make_unbound_buffer(size, usage)};
  made.memory = allocate(needs(made.handle.get()), kind);
  bind(made.handle.get(), made.memory.get());
  void* bytes = nullptr;
  if (kind != Memory::Device)
    check(vkMapMemory(device(), made.memory.get(), 0, VK_WHOLE_SIZE, 0, &bytes),
          "mapping a buffer");
  made.mapped = static_cast<uint8_t*>(bytes);
  return made;
}

Owned<VkImageView> Gpu::make_view(VkImage image, VkFormat format, VkImageAspectFlags aspect) const {
  return make(vkCreateImageView, vkDestroyImageView,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
               .image = image,
               .viewType = VK_IMAGE_VIEW_TYPE_2D,
               .format = format,
               .subresourceRange = all_of(aspect)},
              "making a view");
}

Owned<VkSemaphore> Gpu::make_semaphore() const {
  return make(vkCreateSemaphore, vkDestroySemaphore,
              {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, "making a semaphore");
}

List Gpu::make_list() const {
  List made{.device = device(),
            .pool = make(
                vkCreateCommandPool, vkDestroyCommandPool,
                {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family_},
                "making a command pool")};
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = made.pool.get(),
                                         .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device(), &info, &made.calls), "making a command buffer");
  return made;
}

void Gpu::name(VkObjectType type, const void* handle, const std::string& name) const {
  const VkDebugUtilsObjectNameInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
      .objectType = type,
      .objectHandle = reinterpret_cast<uint64_t>(handle),
      .pObjectName = name.c_str()};
  check(set_name_(device(), &info), "naming an object");
}

void Gpu::begin_label(VkCommandBuffer list, const std::string& name) const {
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                   .pLabelName = name.c_str()};
  begin_label_(list, &label);
}

void Gpu::submit(const VkSubmitInfo& info, bool last) const {
  check(vkQueueSubmit(queue_, 1, &info, last ? fence_.get() : VK_NULL_HANDLE), "submitting");
}

void Gpu::wait() const {
  const VkFence fence = fence_.get();
  check(vkWaitForFences(device(), 1, &fence, VK_TRUE, UINT64_MAX), "the GPU's work");
  check(vkResetFences(device(), 1, &fence), "resetting a fence");
}

void Gpu::run(const List& list) const {
  check(vkEndCommandBuffer(list.calls), "ending a command buffer");
  submit({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
          .commandBufferCount = 1,
          .pCommandBuffers = &list.calls},
         /*last=*/true);
  wait();
}

}  // namespace fp::bench
