// Plays a submission while no capture runs: with breadcrumbs, or split for snapshots.
#pragma once

#include "vulkan/record/snapshots.h"

namespace fp::vk {

// Either of `trail` and `snapshots` may be null. It submits nothing if there is nothing to add.
// Throws an Error if the tool fails.
void relay(const QueueWork& work, bool is_met, Trail* trail, Snapshots* snapshots,
           Submitted& submitted);

}  // namespace fp::vk
