// One batch that the program has submitted, and the changes of layout that it brings.
#pragma once

#include "vulkan/record/live_device.h"

namespace fp::vk {

struct LiveSemaphoreUse {
  SemaphoreUse real;
  std::shared_ptr<LiveSemaphore> known;  // Null if it is not.
  uint64_t stages = 0;
};

// What rules have made of a batch.
struct EditedWork {
  Bytes calls;                                       // As Describer gives them.
  std::vector<ObjectPtr> added;                      // The tool's pipelines that they name.
  std::vector<std::shared_ptr<const void>> handles;  // Of those.
  std::vector<std::string> rules;
};

struct QueueWork {
  void add_semaphore(bool is_wait, VkSemaphore semaphore, uint64_t value, uint64_t stages);
  void add_list(LiveList& list);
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
  // Once the driver has it, the program may record its command buffers anew.
  std::vector<std::shared_ptr<const ListTransitions>> transitions;
  std::shared_ptr<const EditedWork> edited;  // Null if they have changed nothing.
};

// Of a primary command buffer that has ended.
std::shared_ptr<const ListTransitions> read_transitions(const LiveList& list);

std::vector<SemaphoreUse> real_semaphores(std::span<const LiveSemaphoreUse> uses);

// Of a decoded vkCmdExecuteCommands that has the program's handles.
std::vector<const LiveList*> secondary_lists(const call::CmdExecuteCommands& call);

// Secondary command buffers may execute others.
constexpr uint32_t kDeepestLists = 64;

}  // namespace fp::vk
