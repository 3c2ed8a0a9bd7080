#include "vulkan/record/live_slots.h"

namespace fp::vk {
namespace {

template <class T>
std::span<T> clipped(std::span<T> all, uint64_t first, uint64_t count) {
  first = std::min<uint64_t>(first, all.size());
  return all.subspan(first, std::min(count, all.size() - first));
}

template <class T>
void copy_clipped(std::span<const T> from, std::span<T> to) {
  std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
}

}  // namespace

void LiveSlots::start(const SetLayout* layout, uint32_t slots) {
  layout_ = nullptr;
  size_ = 0;
  changed_ = &only_changed_;
  only_changed_.store(false, std::memory_order_relaxed);
  many_changed_.reset();
  versions_.clear();
  bytes_.assign(layout ? layout->bytes : 0, 0);
  if (room_ > kSlotsOfChunk || room_ < slots) {
    room_ = 0;
    slots_.reset(slots ? static_cast<LiveSlot*>(std::calloc(slots, sizeof(LiveSlot))) : nullptr);
    if (slots && !slots_) throw std::bad_alloc();
    room_ = slots;
  } else {
    std::fill_n(slots_.get(), slots, LiveSlot{});
  }
  if (slots > kSlotsOfChunk) {
    many_changed_ = std::make_unique<std::atomic<bool>[]>(slots / kSlotsOfChunk + 1);
    changed_ = many_changed_.get();
  }
  layout_ = layout;
  size_ = slots;
}

std::span<LiveSlot> LiveSlots::slots_from(const SetBinding& binding, uint32_t element,
                                          uint32_t count) const {
  return clipped(std::span(slots_.get(), size_), uint64_t{binding.first} + element,
                 binding.is_inline() ? 0 : count);
}

void LiveSlots::mark(std::span<const LiveSlot> written) {
  if (written.empty()) return;
  const size_t first = written.data() - slots_.get(), last = first + written.size() - 1;
  for (size_t chunk = first / kSlotsOfChunk; chunk <= last / kSlotsOfChunk; ++chunk)
    changed_[chunk].store(true, std::memory_order_release);
}

void LiveSlots::write(const VkWriteDescriptorSet& update, uint64_t next_id) {
  const SetBinding* const binding = layout_ ? layout_->find(update.dstBinding) : nullptr;
  if (!binding) return;
  if (const auto* block = binding->is_inline()
                              ? find_in<VkWriteDescriptorSetInlineUniformBlock>(update.pNext)
                              : nullptr) {
    copy_clipped(items(static_cast<const uint8_t*>(block->pData), block->dataSize),
                 clipped(std::span(bytes_), uint64_t{binding->first} + update.dstArrayElement,
                         block->dataSize));
  }
  const VkDescriptorType type = update.descriptorType;
  const std::span written = slots_from(*binding, update.dstArrayElement, update.descriptorCount);
  const void* const infos = takes_buffer_info(type) ? update.pBufferInfo
                            : takes_texels(type) ? static_cast<const void*>(update.pTexelBufferView)
                            : takes_image_info(type) ? update.pImageInfo
                                                     : nullptr;
  const uint64_t tag = next_id << 8 | type;
  for (size_t i = 0; LiveSlot & each : written) {
    if (!infos) {
      each = {};
    } else if (takes_texels(type)) {
      each = {{bits_of(update.pTexelBufferView[i++])}, tag};
    } else {
      std::memcpy(&each.info, static_cast<const uint8_t*>(infos) + i++ * sizeof each.info,
                  sizeof each.info);
      each.tag = tag;
    }
  }
  mark(written);
}

void LiveSlots::copy(const VkCopyDescriptorSet& update, const LiveSlots& source) {
  const SetBinding* const to = layout_ ? layout_->find(update.dstBinding) : nullptr;
  const SetBinding* const from = source.layout_ ? source.layout_->find(update.srcBinding) : nullptr;
  if (!to || !from) return;
  const uint32_t count = update.descriptorCount;
  if (to->is_inline()) {
    return copy_clipped(
        clipped(std::span(source.bytes_), uint64_t{from->first} + update.srcArrayElement, count),
        clipped(std::span(bytes_), uint64_t{to->first} + update.dstArrayElement, count));
  }
  const std::span written = slots_from(*to, update.dstArrayElement, count);
  copy_clipped<LiveSlot>(source.slots_from(*from, update.srcArrayElement, count), written);
  mark(written);
}

std::vector<LiveSlots::Run> LiveSlots::changes(const SetBinding& binding, uint64_t& version) {
  std::vector<Run> runs;
  const std::span<const LiveSlot> all = slots_from(binding, 0, binding.count);
  versions_.resize(size_ / kSlotsOfChunk + 1);
  for (size_t done = 0; done < all.size();) {
    const uint32_t first = binding.first + done, chunk = first / kSlotsOfChunk;
    const auto part = clipped(all, done, kSlotsOfChunk - first % kSlotsOfChunk);
    done += part.size();
    if (changed_[chunk].load(std::memory_order_relaxed) && changed_[chunk].exchange(false))
      versions_[chunk] = ++version_;
    if (versions_[chunk] > version) runs.push_back({first, {part.begin(), part.end()}});
  }
  version = version_;
  return runs;
}

}  // namespace fp::vk
