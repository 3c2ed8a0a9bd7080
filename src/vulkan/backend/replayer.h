// A capture with its rules applied, on a device or on the CPU.
#pragma once

#include "model/backend.h"
#include "vulkan/replay/replay.h"

namespace fp::vk {

std::unique_ptr<Replayer> make_replayer(const FrameFile& file, const Rules& rules,
                                        std::unique_ptr<ReplayTarget> target, RanOn on,
                                        const ReplayOptions& options);

}  // namespace fp::vk
