// Memory, buffers and images. Each is made so that it can be copied, which the program cannot tell.
#include "vulkan/intercept/chain_edit.h"
#include "vulkan/intercept/hooks.h"

namespace fp::vk::hook {
namespace {

VkImageUsageFlags with_copies(VkImageUsageFlags usage) {
  return (usage & ~VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

VkImageCreateInfo copyable(const Gpu& gpu, VkImageCreateInfo info, ChainEdit& edit) {
  VkImageFormatProperties possible{};
  if (with_copies(info.usage) != info.usage &&
      info.tiling != VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT &&
      gpu.instance.GetPhysicalDeviceImageFormatProperties(
          gpu.adapter, info.format, info.imageType, info.tiling, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 0,
          &possible) < 0)
    return info;
  info.usage = with_copies(info.usage);
  if (auto* stencil = edit.own<VkImageStencilUsageCreateInfo>(info.pNext))
    stencil->stencilUsage = with_copies(stencil->stencilUsage);
  return info;
}

VkBufferCreateInfo copyable(const LiveDevice& device, VkBufferCreateInfo info, ChainEdit& edit) {
  auto* const newer = edit.own<VkBufferUsageFlags2CreateInfo>(info.pNext);
  if (newer) newer->usage |= VK_BUFFER_USAGE_2_TRANSFER_SRC_BIT;
  if (!newer) info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  // Memory that is imported cannot keep its address.
  if (device.keeps_addresses &&
      ((newer ? newer->usage : info.usage) & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) &&
      !find_tagged(info.pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO))
    info.flags |= VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
  return info;
}

bool has_any_tag(const void* chain, std::initializer_list<VkStructureType> tags) {
  return std::ranges::any_of(tags, [&](VkStructureType tag) { return find_tagged(chain, tag); });
}

VKAPI_ATTR VkResult VKAPI_CALL AllocateMemory(VkDevice handle, const VkMemoryAllocateInfo* given,
                                              const VkAllocationCallbacks* allocator,
                                              VkDeviceMemory* made) {
  LiveDevice& device = device_of(handle);
  VkMemoryAllocateInfo info = *given;
  ChainEdit edit;
  const bool is_imported =
      has_any_tag(info.pNext, {VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                               VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                               VK_STRUCTURE_TYPE_IMPORT_MEMORY_WIN32_HANDLE_INFO_KHR});
  auto* const flags = device.keeps_addresses && !is_imported
                          ? edit.own<VkMemoryAllocateFlagsInfo>(info.pNext)
                          : nullptr;
  if (flags && flags->flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT)
    flags->flags |= VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
  const VkResult result = device.gpu.functions.AllocateMemory(handle, &info, allocator, made);
  const ObjectPtr memory =
      result < 0 ? nullptr : follow(device, VK_OBJECT_TYPE_DEVICE_MEMORY, bits_of(*made), &info);
  if (!memory) return result;
  const VkMemoryPropertyFlags has =
      device.gpu.memory.memoryTypes[info.memoryTypeIndex].propertyFlags;
  memory->traits = (has & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT ? kHostVisible : 0U) |
                   (has & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT ? kDeviceLocal : 0U) |
                   (has & VK_MEMORY_PROPERTY_HOST_CACHED_BIT ? kHostCached : 0U);
  memory->changes_unseen =
      is_imported || has_any_tag(info.pNext, {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO});
  return result;
}

void note_mapping(LiveDevice& device, VkDeviceMemory handle) {
  if (const ObjectPtr memory = device.registry.find(VK_OBJECT_TYPE_DEVICE_MEMORY, bits_of(handle)))
    memory->changes_unseen = true;
}

VKAPI_ATTR VkResult VKAPI_CALL MapMemory(VkDevice handle, VkDeviceMemory memory,
                                         VkDeviceSize offset, VkDeviceSize size,
                                         VkMemoryMapFlags flags, void** bytes) {
  note_mapping(device_of(handle), memory);
  return device_of(handle).gpu.functions.MapMemory(handle, memory, offset, size, flags, bytes);
}

VKAPI_ATTR VkResult VKAPI_CALL MapMemory2(VkDevice handle, const VkMemoryMapInfo* info,
                                          void** bytes) {
  note_mapping(device_of(handle), info->memory);
  return device_of(handle).gpu.functions.MapMemory2(handle, info, bytes);
}

VKAPI_ATTR VkResult VKAPI_CALL CreateBuffer(VkDevice handle, const VkBufferCreateInfo* given,
                                            const VkAllocationCallbacks* allocator,
                                            VkBuffer* made) {
  LiveDevice& device = device_of(handle);
  ChainEdit edit;
  const VkBufferCreateInfo info = copyable(device, *given, edit);
  const VkResult result = device.gpu.functions.CreateBuffer(handle, &info, allocator, made);
  if (result >= 0) follow(device, VK_OBJECT_TYPE_BUFFER, bits_of(*made), &info);
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateImage(VkDevice handle, const VkImageCreateInfo* given,
                                           const VkAllocationCallbacks* allocator, VkImage* made) {
  LiveDevice& device = device_of(handle);
  ChainEdit edit;
  const VkImageCreateInfo info = copyable(device.gpu, *given, edit);
  const VkResult result = device.gpu.functions.CreateImage(handle, &info, allocator, made);
  const ObjectPtr image =
      result < 0 ? nullptr : follow(device, VK_OBJECT_TYPE_IMAGE, bits_of(*made), &info);
  const auto* const shared = reinterpret_cast<const VkExternalMemoryImageCreateInfo*>(
      find_tagged(info.pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO));
  if (image) image->changes_unseen = shared && shared->handleTypes != 0;
  return result;
}

VKAPI_ATTR void VKAPI_CALL GetDeviceBufferMemoryRequirements(
    VkDevice handle, const VkDeviceBufferMemoryRequirements* given, VkMemoryRequirements2* out) {
  ChainEdit edit;
  const VkBufferCreateInfo info = copyable(device_of(handle), *given->pCreateInfo, edit);
  VkDeviceBufferMemoryRequirements asked = *given;
  asked.pCreateInfo = &info;
  device_of(handle).gpu.functions.GetDeviceBufferMemoryRequirements(handle, &asked, out);
}

template <auto kAsk, class Question, class Answer>
VKAPI_ATTR void VKAPI_CALL ask_about_image(VkDevice handle, const Question* given, Answer* out) {
  const Gpu& gpu = device_of(handle).gpu;
  ChainEdit edit;
  const VkImageCreateInfo info = copyable(gpu, *given->pCreateInfo, edit);
  Question asked = *given;
  asked.pCreateInfo = &info;
  (gpu.functions.*kAsk)(handle, &asked, out);
}

void note_binding(LiveDevice& device, VkObjectType type, uint64_t handle, VkDeviceMemory memory,
                  uint64_t offset) {
  const ObjectPtr resource = device.registry.find(type, handle);
  // The planes of a disjoint image are bound one by one, and the first stands for all.
  if (resource && !resource->place.memory)
    resource->place = {device.registry.find(VK_OBJECT_TYPE_DEVICE_MEMORY, bits_of(memory)), offset};
}

template <auto kBind, VkObjectType kType, class Handle>
VKAPI_ATTR VkResult VKAPI_CALL bind_one(VkDevice handle, Handle resource, VkDeviceMemory memory,
                                        VkDeviceSize offset) {
  LiveDevice& device = device_of(handle);
  const VkResult result = (device.gpu.functions.*kBind)(handle, resource, memory, offset);
  if (result >= 0) note_binding(device, kType, bits_of(resource), memory, offset);
  return result;
}

template <auto kBind, VkObjectType kType, auto kResource, class Info>
VKAPI_ATTR VkResult VKAPI_CALL bind_many(VkDevice handle, uint32_t count, const Info* infos) {
  LiveDevice& device = device_of(handle);
  const VkResult result = (device.gpu.functions.*kBind)(handle, count, infos);
  for (const Info& each : items(infos, result < 0 ? 0 : count))
    note_binding(device, kType, bits_of(each.*kResource), each.memory, each.memoryOffset);
  return result;
}

// A framebuffer with no images states the usage of its views, so both change as their images did.
VKAPI_ATTR VkResult VKAPI_CALL CreateImageView(VkDevice handle, const VkImageViewCreateInfo* given,
                                               const VkAllocationCallbacks* allocator,
                                               VkImageView* made) {
  LiveDevice& device = device_of(handle);
  VkImageViewCreateInfo info = *given;
  ChainEdit edit;
  if (auto* own = edit.own<VkImageViewUsageCreateInfo>(info.pNext)) {
    const ObjectPtr image = device.registry.find(VK_OBJECT_TYPE_IMAGE, bits_of(info.image));
    if (image && image_of(*image).info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT)
      own->usage = with_copies(own->usage);
  }
  const VkResult result = device.gpu.functions.CreateImageView(handle, &info, allocator, made);
  if (result >= 0) follow(device, VK_OBJECT_TYPE_IMAGE_VIEW, bits_of(*made), &info);
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateFramebuffer(VkDevice handle,
                                                 const VkFramebufferCreateInfo* given,
                                                 const VkAllocationCallbacks* allocator,
                                                 VkFramebuffer* made) {
  LiveDevice& device = device_of(handle);
  VkFramebufferCreateInfo info = *given;
  ChainEdit edit;
  if (auto* all = edit.own<VkFramebufferAttachmentsCreateInfo>(info.pNext)) {
    const std::span images =
        edit.copy_of(all->pAttachmentImageInfos, all->attachmentImageInfoCount);
    for (VkFramebufferAttachmentImageInfo& each : images) each.usage = with_copies(each.usage);
    all->pAttachmentImageInfos = images.data();
  }
  const VkResult result = device.gpu.functions.CreateFramebuffer(handle, &info, allocator, made);
  if (result >= 0) follow(device, VK_OBJECT_TYPE_FRAMEBUFFER, bits_of(*made), &info);
  return result;
}

template <auto kCopy, class Info>
VKAPI_ATTR VkResult VKAPI_CALL copy_on_host(VkDevice handle, const Info* info) {
  LiveDevice& device = device_of(handle);
  const VkResult result = (device.gpu.functions.*kCopy)(handle, info);
  if (const ObjectPtr image = device.registry.find(VK_OBJECT_TYPE_IMAGE, bits_of(info->dstImage)))
    ++image->host_writes;
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL TransitionImageLayout(
    VkDevice handle, uint32_t count, const VkHostImageLayoutTransitionInfo* changes) {
  LiveDevice& device = device_of(handle);
  for (const VkHostImageLayoutTransitionInfo& each : items(changes, count)) {
    if (const ObjectPtr image = device.registry.find(VK_OBJECT_TYPE_IMAGE, bits_of(each.image)))
      session().change_on_host(*image, each);
  }
  return device.gpu.functions.TransitionImageLayout(handle, count, changes);
}

}  // namespace

std::vector<Hook> resource_hooks() {
  return {
      FP_HOOK(AllocateMemory),
      FP_DESTROY_HOOK(FreeMemory, DEVICE_MEMORY),
      FP_HOOK(MapMemory),
      FP_HOOK(MapMemory2),
      FP_HOOK(CreateBuffer),
      FP_DESTROY_HOOK(DestroyBuffer, BUFFER),
      FP_HOOK(CreateImage),
      FP_DESTROY_HOOK(DestroyImage, IMAGE),
      FP_HOOK(GetDeviceBufferMemoryRequirements),
      FP_HOOK_AS(GetDeviceImageMemoryRequirements,
                 ask_about_image<&Functions::GetDeviceImageMemoryRequirements>),
      FP_HOOK_AS(GetDeviceImageSubresourceLayout,
                 ask_about_image<&Functions::GetDeviceImageSubresourceLayout>),
      FP_HOOK_AS(BindBufferMemory, bind_one<&Functions::BindBufferMemory, VK_OBJECT_TYPE_BUFFER>),
      FP_HOOK_AS(BindImageMemory, bind_one<&Functions::BindImageMemory, VK_OBJECT_TYPE_IMAGE>),
      FP_HOOK_AS(BindBufferMemory2, bind_many<&Functions::BindBufferMemory2, VK_OBJECT_TYPE_BUFFER,
                                              &VkBindBufferMemoryInfo::buffer>),
      FP_HOOK_AS(BindImageMemory2, bind_many<&Functions::BindImageMemory2, VK_OBJECT_TYPE_IMAGE,
                                             &VkBindImageMemoryInfo::image>),
      FP_HOOK(CreateImageView),
      FP_DESTROY_HOOK(DestroyImageView, IMAGE_VIEW),
      FP_HOOK(CreateFramebuffer),
      FP_DESTROY_HOOK(DestroyFramebuffer, FRAMEBUFFER),
      FP_HOOK_AS(CopyMemoryToImage, copy_on_host<&Functions::CopyMemoryToImage>),
      FP_HOOK_AS(CopyImageToImage, copy_on_host<&Functions::CopyImageToImage>),
      FP_HOOK(TransitionImageLayout)};
}

}  // namespace fp::vk::hook
