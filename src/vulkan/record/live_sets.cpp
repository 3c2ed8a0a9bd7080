#include "vulkan/record/live_sets.h"

namespace fp::vk {

void LiveSets::clear(LiveSet& set) {
  constexpr size_t kMostSlotsKept = 256;
  const std::lock_guard lock(set.lock);
  if (set.id != ObjectId::None) note_death(std::exchange(set.id, ObjectId::None));
  set.layout = nullptr;
  set.facts = nullptr;
  if (set.contents.slots.capacity() > kMostSlotsKept) set.contents = {};
  set.contents.slots.clear();
  set.contents.bytes.clear();
}

void LiveSets::leave_pool(LiveSet& set) {
  std::vector<LiveSet*>& all = pools_[std::exchange(set.pool, 0)];
  (all[set.place_in_pool] = all.back())->place_in_pool = set.place_in_pool;
  all.pop_back();
}

void LiveSets::allocated(const VkDescriptorSetAllocateInfo& info, const VkDescriptorSet* sets) {
  const auto* const counts =
      find_in<VkDescriptorSetVariableDescriptorCountAllocateInfo>(info.pNext);
  const uint64_t pool = bits_of(info.descriptorPool);
  ObjectPtr layout;
  const std::lock_guard lock(mutex_);
  for (uint32_t i = 0; i < info.descriptorSetCount; ++i) {
    if (!layout || layout->handle != bits_of(info.pSetLayouts[i]))
      layout = registry_.find(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, bits_of(info.pSetLayouts[i]));
    LiveSet* set = find(sets[i]);
    if (!set) set = &sets_.add(bits_of(sets[i]));
    if (set->pool != pool) {
      if (set->pool != 0) leave_pool(*set);
      set->pool = pool;
      set->place_in_pool = pools_[pool].size();
      pools_[pool].push_back(set);
    }
    const std::lock_guard own(set->lock);
    set->layout = layout;
    set->facts = layout ? &layout->facts<SetLayout>() : nullptr;
    set->variable_count = counts && i < counts->descriptorSetCount
                              ? std::optional(counts->pDescriptorCounts[i])
                              : std::nullopt;
  }
}

void LiveSets::freed(std::span<const VkDescriptorSet> sets) {
  const std::lock_guard lock(mutex_);
  for (const VkDescriptorSet handle : sets) {
    if (LiveSet* const set = handle ? find(handle) : nullptr) {
      clear(*set);
      leave_pool(*set);
      sets_.remove(*set);
    }
  }
}

// A pool gives out the same handles again, so its sets stay in the map until a round goes by in
// which it does not.
void LiveSets::reset(VkDescriptorPool pool, bool is_destroyed) {
  const std::lock_guard lock(mutex_);
  std::vector<LiveSet*>& all = pools_[bits_of(pool)];
  for (size_t i = all.size(); i-- > 0;) {
    LiveSet& set = *all[i];
    const bool stays = set.layout && !is_destroyed;
    clear(set);
    if (stays) continue;
    leave_pool(set);
    sets_.remove(set);
  }
  if (is_destroyed) pools_.erase(bits_of(pool));
}

void LiveSets::write_locked(LiveSet& set, const VkWriteDescriptorSet& update) {
  if (!set.facts) return;
  const uint64_t next = next_id();
  for (Descriptor& each : set.contents.write(*set.facts, update)) each.next_id = next;
  ++set.version;
}

void LiveSets::write(std::span<const VkWriteDescriptorSet> updates) {
  const auto have_one_set = [](const auto& one, const auto& other) {
    return one.dstSet == other.dstSet;
  };
  for (const auto some : updates | std::views::chunk_by(have_one_set))
    write_many(some.front().dstSet, [&](auto take) { std::ranges::for_each(some, take); });
}

void LiveSets::copy(const VkCopyDescriptorSet& update) {
  LiveSet* const to = find(update.dstSet);
  LiveSet* const from = find(update.srcSet);
  if (!to || !from) return;
  const std::lock_guard first(std::min(to, from)->lock);
  std::optional<std::lock_guard<record::SpinLock>> second;
  if (to != from) second.emplace(std::max(to, from)->lock);
  if (!to->facts || !from->facts) return;
  to->contents.copy(*to->facts, update, *from->facts, from->contents);
  ++to->version;
}

}  // namespace fp::vk
