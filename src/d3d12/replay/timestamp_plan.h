// Decides where in a submission timestamps go, and what lies between them.
#pragma once

#include <functional>

#include "d3d12/plan/steps.h"
#include "model/timing.h"

namespace fp {

// A call that the GPU spends time on.
struct GpuWork {
  enum class Part : uint8_t {
    Draw,
    Dispatch,
    Other,    // Copies, clears, resolves and the like.
    Leading,  // Barriers, queries and the start of a render pass: they count for what follows.
    Closing,  // The end of a render pass, which counts for what it follows.
  };

  uint32_t call = 0;
  Part part{};
};

// Places in a submission, which ascend as it runs.
constexpr uint64_t place_before(uint32_t call) { return uint64_t{call} * 2; }
constexpr uint64_t place_after(uint32_t call) { return place_before(call) + 1; }

struct TimedStretch {
  TimedKind kind{};
  uint32_t first = 0;  // Calls.
  uint32_t last = 0;
  uint32_t from = 0;  // Timestamps.
  uint32_t to = 0;
};

struct TimestampPlan {
  std::vector<uint64_t> places;  // Of each timestamp.
  std::vector<TimedStretch> stretches;
};

// The calls that suspend and resume a render pass are left out. As every timestamp stands next to
// a call that is given, none falls between those two.
std::vector<GpuWork> gpu_work_of(const steps::Submission& submission, Objects& objects);

TimestampPlan plan_timestamps(std::span<const GpuWork> work, std::span<const Pass> passes,
                              TimingLevel level);

}  // namespace fp
