#include "vulkan/record/live_sets.h"

#include <algorithm>

namespace fp::vk {
namespace {

bool ends_with_variable_count(const Object& layout) {
  const auto* const flags = find_in<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      layout.as<VkDescriptorSetLayoutCreateInfo>()->pNext);
  return flags &&
         std::ranges::any_of(items(flags->pBindingFlags, flags->bindingCount), [](VkFlags each) {
           return each & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
         });
}

}  // namespace

void LiveSets::clear(LiveSet& set) {
  const std::lock_guard lock(set.lock);
  if (set.id != ObjectId::None) note_death(std::exchange(set.id, ObjectId::None));
  set.slots.start(nullptr, 0);
  set.layout = nullptr;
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
    if (!layout) continue;
    set->variable_count.reset();
    if (ends_with_variable_count(*layout))
      set->variable_count =
          counts && i < counts->descriptorSetCount ? counts->pDescriptorCounts[i] : 0;
    const SetLayout& facts = layout->facts<SetLayout>();
    set->slots.start(&facts, facts.slots_with(set->variable_count));
    set->layout = layout;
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

void LiveSets::write(const VkWriteDescriptorSet& update, uint64_t next_id) {
  if (LiveSet* const set = find(update.dstSet)) set->slots.write(update, next_id);
}

void LiveSets::copy(const VkCopyDescriptorSet& update) {
  LiveSet* const to = find(update.dstSet);
  const LiveSet* const from = find(update.srcSet);
  if (to && from) to->slots.copy(update, from->slots);
}

}  // namespace fp::vk
