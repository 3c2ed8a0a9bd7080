// Replays a frame to read its checkpoints, or its targets in the middle of a pass.
#pragma once

#include "vulkan/replay/replay.h"

namespace fp::vk {

void take_readings(StepSource& source, const ReadingRequest& request, ReplayTarget& on,
                   const ReplayOptions& options, ReadingSink& sink);

}  // namespace fp::vk
