// Our copy of each descriptor set of one device.
#pragma once

#include "capture/spin_lock.h"
#include "vulkan/record/live_slots.h"
#include "vulkan/record/quick_map.h"

namespace fp::vk {

struct alignas(64) LiveSet {
  std::atomic<uint64_t> key = 0;
  LiveSlots slots;
  record::SpinLock lock;  // Between a capture and the set's pool.
  ObjectPtr layout;       // Null once its pool was reset.
  std::optional<uint32_t> variable_count;
  ObjectId id{};  // It gets one only once a capture meets it.

  uint64_t pool = 0;
  size_t place_in_pool = 0;
};

// Safe on any thread.
class LiveSets {
 public:
  explicit LiveSets(const Registry& registry) : registry_(registry) {}

  LiveSet* find(VkDescriptorSet set) { return sets_.find(bits_of(set)); }

  void allocated(const VkDescriptorSetAllocateInfo& info, const VkDescriptorSet* sets);
  void freed(std::span<const VkDescriptorSet> sets);
  void reset(VkDescriptorPool pool, bool is_destroyed);

  // `next_id` is as it was when the program made the update.
  void write(const VkWriteDescriptorSet& update, uint64_t next_id);
  void copy(const VkCopyDescriptorSet& update);

 private:
  static void clear(LiveSet& set);
  void leave_pool(LiveSet& set);

  const Registry& registry_;
  QuickMap<LiveSet> sets_;
  std::mutex mutex_;
  std::unordered_map<uint64_t, std::vector<LiveSet*>> pools_;
};

}  // namespace fp::vk
