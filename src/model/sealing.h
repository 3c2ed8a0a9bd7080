// What goes into the sealing of a spool, and what comes of it.
#pragma once

#include <filesystem>

#include "model/runtime.h"

namespace fp {

struct SealSummary {
  uint64_t frames = 0;
  uint64_t events = 0;
  uint64_t passes = 0;
  uint64_t checkpoints = 0;
  uint64_t gaps = 0;
  uint64_t snapshots = 0;
  bool cut_short = false;           // The spool stops before the capture's end.
  std::vector<std::string> stalls;  // A report for each queue that stopped.

  FP_FIELDS(frames, events, passes, checkpoints, gaps, snapshots, cut_short, stalls)
};

struct SealRequest {
  std::filesystem::path spool;  // It is left as it is.
  std::filesystem::path output;
  std::map<std::string, std::string> meta;  // Is added to the table of that name.
  Progress progress;
  std::function<void(const SealSummary&)> before_commit;  // If it throws, nothing is written.
};

}  // namespace fp
