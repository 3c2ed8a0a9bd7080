// Vulkan's own header, with no prototypes, and what makes its structures easier to read.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <span>

#include "base/bytes.h"

namespace fp::vk {

// An array that the API allows to be absent. So may any be in a damaged file.
template <class T>
std::span<const T> items(const T* first, size_t count) {
  return {first, first ? count : 0};
}

// The same for what has been decoded, which may be changed before it is issued.
template <class T>
std::span<T> changeable(const T* first, size_t count = 1) {
  return {const_cast<T*>(first), first ? count : 0};
}

template <class Handle>
uint64_t bits_of(Handle handle) {
  return reinterpret_cast<uint64_t>(handle);
}

template <class Handle>
Handle handle_from(uint64_t bits) {
  return reinterpret_cast<Handle>(bits);
}

inline const VkBaseInStructure* find_tagged(const void* chain, VkStructureType tag) {
  const auto* each = static_cast<const VkBaseInStructure*>(chain);
  while (each && each->sType != tag) each = each->pNext;
  return each;
}

constexpr bool takes_sampler(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}
constexpr bool takes_image_info(VkDescriptorType type) {
  return type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}
constexpr bool takes_texels(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}
constexpr bool takes_buffer_info(VkDescriptorType type) {
  return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
         type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}
constexpr bool takes_dynamic_offset(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

}  // namespace fp::vk
