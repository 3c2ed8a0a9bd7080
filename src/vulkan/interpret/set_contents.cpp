#include "vulkan/interpret/set_contents.h"

#include <algorithm>

#include "vulkan/interpret/object.h"

namespace fp::vk {
namespace {

template <class T>
std::span<const T> written_part(const std::vector<T>& all, uint64_t first, uint64_t count) {
  first = std::min<uint64_t>(first, all.size());
  return std::span(all).subspan(first, std::min(count, all.size() - first));
}

template <class T>
std::span<T> room_in(std::vector<T>& all, uint64_t first, uint64_t count, uint64_t limit) {
  const uint64_t end = std::min(first + count, limit);
  if (first >= end) return {};
  if (all.size() < end) all.resize(end);
  return std::span(all).subspan(first, end - first);
}

}  // namespace

SetLayout::SetLayout(const Object& layout) {
  const auto& info = *layout.as<VkDescriptorSetLayoutCreateInfo>();
  for (const VkDescriptorSetLayoutBinding& each : items(info.pBindings, info.bindingCount)) {
    bindings.push_back({.number = each.binding,
                        .type = each.descriptorType,
                        .count = each.descriptorCount,
                        .samplers = items(each.pImmutableSamplers, each.descriptorCount)});
  }
  std::ranges::sort(bindings, {}, &SetBinding::number);
  for (SetBinding& each : bindings) {
    uint32_t& next = each.is_inline() ? bytes : slots;
    each.first = next;
    each.count = std::min(each.count, UINT32_MAX - next);
    next += each.count;
    each.first_dynamic = dynamic_offsets;
    if (takes_dynamic_offset(each.type)) dynamic_offsets += each.count;
  }
}

const SetBinding* SetLayout::find(uint32_t number) const {
  if (number < bindings.size() && bindings[number].number == number) return &bindings[number];
  const auto found = std::ranges::lower_bound(bindings, number, {}, &SetBinding::number);
  return found != bindings.end() && found->number == number ? &*found : nullptr;
}

uint32_t SetLayout::slots_with(std::optional<uint32_t> variable_count) const {
  if (!variable_count || bindings.empty() || bindings.back().is_inline()) return slots;
  return bindings.back().first + std::min(bindings.back().count, *variable_count);
}

std::span<const Descriptor> SetContents::slots_of(const SetBinding& binding) const {
  return written_part(slots, binding.first, binding.is_inline() ? 0 : binding.count);
}

ByteView SetContents::bytes_of(const SetBinding& binding) const {
  return written_part(bytes, binding.first, binding.is_inline() ? binding.count : 0);
}

std::span<Descriptor> SetContents::write(const SetLayout& layout,
                                         const VkWriteDescriptorSet& update) {
  const SetBinding* const binding = layout.find(update.dstBinding);
  if (!binding) return {};
  const uint64_t first = uint64_t{binding->first} + update.dstArrayElement;
  const VkDescriptorType type = update.descriptorType;
  if (binding->is_inline()) {
    if (const auto* block = find_in<VkWriteDescriptorSetInlineUniformBlock>(update.pNext)) {
      const ByteView given = items(static_cast<const uint8_t*>(block->pData), block->dataSize);
      const std::span room = room_in(bytes, first, given.size(), layout.bytes);
      std::copy_n(given.begin(), room.size(), room.begin());
    }
    return {};
  }
  const std::span changed = room_in(slots, first, update.descriptorCount, layout.slots);
  const auto at = [](const auto* all, size_t index) -> const void* {
    return all ? all + index : nullptr;
  };
  for (size_t i = 0; i < changed.size(); ++i) {
    changed[i] = descriptor_of(type,
                               takes_buffer_info(type) ? at(update.pBufferInfo, i)
                               : takes_texels(type)    ? at(update.pTexelBufferView, i)
                                                       : at(update.pImageInfo, i),
                               *binding);
  }
  return changed;
}

Descriptor descriptor_of(VkDescriptorType type, const void* info, const SetBinding& binding) {
  Descriptor made{.type = type};
  if (info && takes_buffer_info(type)) {
    const auto& buffer = *static_cast<const VkDescriptorBufferInfo*>(info);
    made.target = bits_of(buffer.buffer);
    made.offset = buffer.offset;
    made.range = buffer.range;
  } else if (info && takes_texels(type)) {
    made.target = bits_of(*static_cast<const VkBufferView*>(info));
  } else if (info && takes_image_info(type)) {
    const auto& image = *static_cast<const VkDescriptorImageInfo*>(info);
    if (takes_sampler(type) && binding.samplers.empty()) made.sampler = bits_of(image.sampler);
    if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
      made.target = bits_of(image.imageView);
      made.layout = image.imageLayout;
    }
  }
  return made;
}

}  // namespace fp::vk
