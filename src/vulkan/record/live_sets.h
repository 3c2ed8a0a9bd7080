// Our copy of each descriptor set of one device.
#pragma once

#include "capture/spin_lock.h"
#include "vulkan/record/quick_map.h"
#include "vulkan/record/registry.h"

namespace fp::vk {

struct LiveSet {
  std::atomic<uint64_t> key = 0;
  // Threads may update different slots of one set at once.
  record::SpinLock lock;
  ObjectPtr layout;  // Null once its pool was reset.
  const SetLayout* facts = nullptr;
  std::optional<uint32_t> variable_count;
  SetContents contents;  // With handles.
  uint64_t version = 0;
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

  void write(std::span<const VkWriteDescriptorSet> updates);
  void copy(const VkCopyDescriptorSet& update);
  // `expand` is given a function that takes each update of that set.
  void write_many(VkDescriptorSet handle, auto expand) {
    LiveSet* const set = find(handle);
    if (!set) return;
    const std::lock_guard lock(set->lock);
    expand([&](const VkWriteDescriptorSet& update) { write_locked(*set, update); });
  }

 private:
  static void write_locked(LiveSet& set, const VkWriteDescriptorSet& update);
  static void clear(LiveSet& set);
  void leave_pool(LiveSet& set);

  const Registry& registry_;
  QuickMap<LiveSet> sets_;
  std::mutex mutex_;
  std::unordered_map<uint64_t, std::vector<LiveSet*>> pools_;
};

}  // namespace fp::vk
