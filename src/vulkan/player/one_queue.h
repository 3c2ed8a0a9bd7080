// A replay has one queue and no events, so its barriers differ from the program's.
#pragma once

#include "vulkan/interpret/action.h"
#include "vulkan/player/gpu.h"

namespace fp::vk {

// A wait for events becomes a barrier, and a change of one does nothing. Where an image passes
// between families of queues, only the first of the two barriers changes its layout. `call` has the
// real handles, and is changed.
void issue_on_one_queue(const Gpu& gpu, VkCommandBuffer list, const Action& action,
                        const api::Call& call);

}  // namespace fp::vk
