// Runs a capture again and again with timestamps, and names what was measured.
#pragma once

#include "cli/time_result.h"
#include "d3d12/replay/replay.h"

namespace fp {

struct TimeSettings {
  uint32_t runs = 9;  // For each level of detail.
  uint32_t warmup = 3;
  bool no_draws = false;
};

// Leaves `replayed_on` to the caller.
TimeResult time_frame(const FrameFile& file, ID3D12Device* device, ReplayOptions options,
                      const TimeSettings& settings);

}  // namespace fp
