// Turns the data of a descriptor update template into plain updates.
#pragma once

#include "vulkan/record/live_device.h"

namespace fp::vk::hook {

// An update and what it points to last for the call of `take`, but for the program's own data.
void expand_template(const UpdateTemplate& pattern, const void* data, auto take) {
  for (const VkDescriptorUpdateTemplateEntry& entry : pattern.entries) {
    const VkDescriptorType type = entry.descriptorType;
    const uint8_t* next = static_cast<const uint8_t*>(data) + entry.offset;
    const VkWriteDescriptorSetInlineUniformBlock block{
        .sType = kTagOf<decltype(block)>, .dataSize = entry.descriptorCount, .pData = next};
    const bool is_inline = type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    const size_t size = takes_texels(type) ? sizeof(VkBufferView) : sizeof(VkDescriptorBufferInfo);
    static_assert(sizeof(VkDescriptorBufferInfo) == sizeof(VkDescriptorImageInfo));
    const uint32_t at_once = is_inline || entry.stride == size ? entry.descriptorCount : 1;
    for (uint32_t done = 0; done < entry.descriptorCount; done += at_once, next += entry.stride) {
      take(
          VkWriteDescriptorSet{.sType = kTagOf<VkWriteDescriptorSet>,
                               .pNext = is_inline ? &block : nullptr,
                               .dstBinding = entry.dstBinding,
                               .dstArrayElement = entry.dstArrayElement + done,
                               .descriptorCount = at_once,
                               .descriptorType = type,
                               .pImageInfo = reinterpret_cast<const VkDescriptorImageInfo*>(next),
                               .pBufferInfo = reinterpret_cast<const VkDescriptorBufferInfo*>(next),
                               .pTexelBufferView = reinterpret_cast<const VkBufferView*>(next)});
    }
  }
}

}  // namespace fp::vk::hook
