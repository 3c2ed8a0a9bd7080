// Plays a submission while no capture runs: with breadcrumbs, timestamps or the changes of rules,
// or split for snapshots.
#pragma once

#include "vulkan/record/profiler.h"
#include "vulkan/record/running_batches.h"
#include "vulkan/record/snapshots.h"

namespace fp::vk {

// Any may be null, but only one of `snapshots` and `profiler` may be given.
struct RelayTasks {
  Trail* trail = nullptr;
  Snapshots* snapshots = nullptr;
  Profiler* profiler = nullptr;
};

// It submits nothing if there is nothing to add. Throws an Error if the tool fails.
void relay(const QueueWork& work, bool is_met, RelayTasks tasks, RunningBatches& running,
           Submitted& submitted);

}  // namespace fp::vk
