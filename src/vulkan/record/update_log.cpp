#include "vulkan/record/update_log.h"

#include "capture/guard.h"

namespace fp::vk {

void UpdateLog::write(VkDevice device, LiveSets& sets, PFN_vkUpdateDescriptorSets update_sets,
                      const VkWriteDescriptorSet& update) {
  if (!device_) record::guarded([&] { claim(device, sets, update_sets); });
  if (is_own(device)) {
    if (add_at_once(update)) return;
    if (block_end_ - next_.load() < static_cast<ptrdiff_t>(kBlockBytes / 16)) start_block();
    if (add_at_once(update)) return;
  } else if (device_ == device && owner_ != 0) {
    owner_ = 0;
  }
  if (device_ == device) catch_up();
  sets.write(update, next_id());
}

void UpdateLog::claim(VkDevice device, LiveSets& sets, PFN_vkUpdateDescriptorSets update_sets) {
  const std::lock_guard lock(lock_);
  if (device_) return;
  if (!ring_) {
    auto ring = std::make_unique_for_overwrite<uint8_t[]>(kBlocks * kBlockBytes);
    std::thread([this] {
      for (uint32_t seen = 0;; make_all()) {
        calls_for_work_.wait(seen);
        seen = calls_for_work_;
      }
    }).detach();
    made_ = next_ = ring_ = ring.release();
    block_end_ = ring_ + kBlockBytes - sizeof(Entry);
  }
  sets_ = &sets;
  pass_on = update_sets;
  owner_ = this_thread();
  device_ = device;
}

uint8_t* UpdateLog::block_after(const uint8_t* place) const {
  return ring_ + (block_of(place) + 1) % kBlocks * kBlockBytes;
}

void UpdateLog::start_block() {
  uint8_t* const block = block_after(next_);
  if (block_of(made_) == block_of(block)) make_all();
  reinterpret_cast<Entry*>(next_.load())->set = nullptr;
  block_end_ = block + kBlockBytes - sizeof(Entry);
  next_ = block;
  nudge();
}

void UpdateLog::nudge() {
  constexpr size_t kWorthWaking = size_t{32} * 1024;
  if (static_cast<size_t>(next_.load() - made_.load()) < kWorthWaking) return;
  ++calls_for_work_;
  calls_for_work_.notify_one();
}

void UpdateLog::make_all() {
  const std::lock_guard lock(lock_);
  const uint8_t* const end = next_;
  uint8_t* next = made_;
  while (next != end) {
    const auto& entry = *reinterpret_cast<const Entry*>(next);
    if (!entry.set) {
      made_ = next = block_after(next);
      continue;
    }
    next += sizeof entry;
    sets_->write({.dstSet = entry.set,
                  .dstBinding = entry.binding,
                  .dstArrayElement = entry.element,
                  .descriptorCount = entry.count,
                  .descriptorType = entry.type,
                  .pImageInfo = reinterpret_cast<const VkDescriptorImageInfo*>(next),
                  .pBufferInfo = reinterpret_cast<const VkDescriptorBufferInfo*>(next)},
                 entry.next_id);
    next += entry.count * kInfoBytes;
  }
  made_ = next;
}

void UpdateLog::forget_device(VkDevice device) {
  if (device_ != device) return;
  make_all();
  owner_ = 0;
  device_ = nullptr;
}

}  // namespace fp::vk
