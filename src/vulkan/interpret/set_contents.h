// What a descriptor set holds, and where each of its bindings lies in that.
#pragma once

#include <optional>
#include <vector>

#include "vulkan/api/shapes.h"

namespace fp::vk {

struct Object;

// Its two objects are handles, ids or pointers to Objects, as its holder says.
struct Descriptor {
  uint64_t target = 0;  // A view or a buffer.
  uint64_t sampler = 0;
  uint64_t offset = 0;
  uint64_t range = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_MAX_ENUM;
  VkImageLayout layout{};

  bool is_written() const { return type != VK_DESCRIPTOR_TYPE_MAX_ENUM; }
  VkObjectType target_type() const {
    return takes_buffer_info(type) ? VK_OBJECT_TYPE_BUFFER
           : takes_texels(type)    ? VK_OBJECT_TYPE_BUFFER_VIEW
                                   : VK_OBJECT_TYPE_IMAGE_VIEW;
  }
  bool operator==(const Descriptor&) const = default;
};

// The bindings of a set lie one after the other, since an update may run on into the next.
struct SetBinding {
  uint32_t number = 0;
  VkDescriptorType type{};
  uint32_t first = 0;  // A slot; or for an inline block a byte, as is its count.
  uint32_t count = 0;
  uint32_t first_dynamic = 0;           // Among the set's dynamic offsets.
  std::span<const VkSampler> samplers;  // Immutable ones, as pointers to Objects.

  bool is_inline() const { return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK; }
};

// `info` is what an update of that type has for one descriptor, or null.
Descriptor descriptor_of(VkDescriptorType type, const void* info, const SetBinding& binding);

// The facts of a descriptor set layout.
struct SetLayout {
  explicit SetLayout(const Object& layout);

  // Null if it has none of that number.
  const SetBinding* find(uint32_t number) const;
  // Of a set that was allocated with that count for the last binding.
  uint32_t slots_with(std::optional<uint32_t> variable_count) const;

  std::vector<SetBinding> bindings;  // Ascending.
  uint32_t slots = 0;
  uint32_t bytes = 0;
  uint32_t dynamic_offsets = 0;
};

// Both grow as they are written, since most of a large array never is.
struct SetContents {
  // As far as they have been written.
  std::span<const Descriptor> slots_of(const SetBinding& binding) const;
  ByteView bytes_of(const SetBinding& binding) const;

  // Gives the slots that it changed. What lies outside the layout is dropped.
  std::span<Descriptor> write(const SetLayout& layout, const VkWriteDescriptorSet& update);

  std::vector<Descriptor> slots;
  Bytes bytes;  // Of its inline uniform blocks.
};

}  // namespace fp::vk
