#include "vulkan/interpret/set_contents.h"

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

template <class T>
std::span<T> copy_run(std::span<const T> from, std::span<T> to) {
  std::fill(std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin()), to.end(), T{});
  return to;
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
      copy_run(items(static_cast<const uint8_t*>(block->pData), block->dataSize),
               room_in(bytes, first, block->dataSize, layout.bytes));
    }
    return {};
  }
  const std::span changed = room_in(slots, first, update.descriptorCount, layout.slots);
  for (size_t i = 0; i < changed.size(); ++i) {
    Descriptor made{.type = type};
    if (takes_buffer_info(type) && update.pBufferInfo) {
      made.target = bits_of(update.pBufferInfo[i].buffer);
      made.offset = update.pBufferInfo[i].offset;
      made.range = update.pBufferInfo[i].range;
    } else if (takes_texels(type) && update.pTexelBufferView) {
      made.target = bits_of(update.pTexelBufferView[i]);
    } else if (takes_image_info(type) && update.pImageInfo) {
      const VkDescriptorImageInfo& image = update.pImageInfo[i];
      if (takes_sampler(type) && binding->samplers.empty()) made.sampler = bits_of(image.sampler);
      if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
        made.target = bits_of(image.imageView);
        made.layout = image.imageLayout;
      }
    }
    changed[i] = made;
  }
  return changed;
}

std::span<Descriptor> SetContents::copy(const SetLayout& layout, const VkCopyDescriptorSet& update,
                                        const SetLayout& source_layout, const SetContents& source) {
  const SetBinding* const to = layout.find(update.dstBinding);
  const SetBinding* const from = source_layout.find(update.srcBinding);
  if (!to || !from) return {};
  const uint64_t first = uint64_t{to->first} + update.dstArrayElement;
  const uint64_t source_first = uint64_t{from->first} + update.srcArrayElement;
  // The source may be this very set, so it is looked at only once that has grown.
  if (to->is_inline()) {
    const std::span room = room_in(bytes, first, update.descriptorCount, layout.bytes);
    copy_run(written_part(source.bytes, source_first, room.size()), room);
    return {};
  }
  const std::span room = room_in(slots, first, update.descriptorCount, layout.slots);
  return copy_run(written_part(source.slots, source_first, room.size()), room);
}

}  // namespace fp::vk
