// One batch that the program has submitted, and the changes of layout that it brings.
#pragma once

#include "vulkan/record/live_device.h"

namespace fp::vk {

struct LiveSemaphoreUse {
  SemaphoreUse real;
  std::shared_ptr<LiveSemaphore> known;  // Null if it is not.
  uint64_t stages = 0;
};

struct QueueWork {
  void add_semaphore(bool is_wait, VkSemaphore semaphore, uint64_t value, uint64_t stages);
  // Notes the changes of layout, after which its command buffers are no longer needed.
  void read_transitions();
  void apply_transitions() const;
  // As it is, with the program's own command buffers. Throws an Error if the queue refuses it.
  void pass_on(bool with_waits = true) const;

  LiveQueue* queue = nullptr;
  std::vector<LiveSemaphoreUse> waits, signals;
  std::vector<LiveList*> lists;
  VkFence fence = nullptr;
  uint64_t number = 0;  // Among the program's submissions, from 1.

  bool was_passed = false;  // The driver has it already.
  std::chrono::steady_clock::time_point since;
  std::vector<Barrier> transitions;
  std::vector<ObjectPtr> images;  // Keeps those that they name.
};

std::vector<SemaphoreUse> real_semaphores(std::span<const LiveSemaphoreUse> uses);

// Of a decoded vkCmdExecuteCommands that has the program's handles.
std::vector<const LiveList*> secondary_lists(const call::CmdExecuteCommands& call);

// Secondary command buffers may execute others.
constexpr uint32_t kDeepestLists = 64;

}  // namespace fp::vk
