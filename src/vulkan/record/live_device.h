// A device of the program's, with all that is followed of it.
#pragma once

#include <deque>
#include <set>

#include "vulkan/interpret/action.h"
#include "vulkan/player/batch.h"
#include "vulkan/player/breadcrumbs.h"
#include "vulkan/record/live_list.h"
#include "vulkan/record/live_sets.h"

namespace fp::vk {

// For what is kept by a handle and is no Object. Safe on any thread.
template <class Value>
class SharedMap {
 public:
  // Null if there is none.
  std::shared_ptr<Value> find(uint64_t key) const {
    const std::shared_lock lock(mutex_);
    const auto found = all_.find(key);
    return found == all_.end() ? nullptr : found->second;
  }
  void add(uint64_t key, std::shared_ptr<Value> value) {
    const std::lock_guard lock(mutex_);
    all_[key] = std::move(value);
  }
  std::shared_ptr<Value> remove(uint64_t key) {
    const std::lock_guard lock(mutex_);
    const auto taken = all_.extract(key);
    return taken ? std::move(taken.mapped()) : nullptr;
  }
  std::vector<uint64_t> keys() const {
    const std::shared_lock lock(mutex_);
    const auto all = all_ | std::views::keys;
    return {all.begin(), all.end()};
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<uint64_t, std::shared_ptr<Value>> all_;
};

// The session's lock guards its numbers.
struct LiveSemaphore : Object {
  bool is_timeline = false;
  uint64_t promised = 0;  // The greatest value that it has, or that submitted work will give it.
  uint32_t late_signals = 0;  // In work that waits.
};

struct LiveQueue : GpuQueue {
  LiveDevice* device = nullptr;
  ObjectPtr object;
  uint32_t timestamp_bits = 0;
  bool has_had_work = false;
  bool is_blocked = false;  // The driver has work of it whose wait is not met.
};

struct UpdateTemplate {
  std::atomic<uint64_t> key = 0;
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  VkPipelineBindPoint bind_point{};
};

struct SwapChain {
  ObjectPtr prototype;  // Its description is that of each image.
  std::vector<ObjectPtr> images;
};

struct LiveDevice {
  LiveDevice(const api::InstanceFunctions& instance, VkPhysicalDevice adapter, VkDevice device,
             PFN_vkGetDeviceProcAddr find)
      : gpu(instance, adapter, device, find), find_function(find) {}

  Gpu gpu;
  PFN_vkGetDeviceProcAddr find_function;
  ObjectPtr object;
  bool keeps_addresses =
      false;  // Its buffers and memory are made so that a replay can have theirs.
  VkPhysicalDeviceFeatures features{};  // Those that are switched on.
  Registry registry;
  LiveSets sets{registry};
  SharedMap<LayoutHold> layout_holds;
  QuickMap<UpdateTemplate> templates;
  SharedMap<SwapChain> swap_chains;
  SharedMap<std::set<LiveList*>> command_pools;
  SharedMap<LiveQueue> queues;

  // For the session alone.
  Toolkit toolkit{gpu};
  BreadcrumbPool breadcrumbs{gpu};
};

}  // namespace fp::vk
