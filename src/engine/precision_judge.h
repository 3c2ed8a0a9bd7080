// Asks the CPU whether the API's rules of precision allow a difference, for `verify` and `compare`.
#pragma once

#include "engine/warm_worker.h"
#include "inspect/checkpoints.h"

namespace fp {

struct JudgeSettings {
  uint64_t limit = UINT64_MAX;  // Of the texels or words to examine in one checkpoint.
  uint32_t watchdog = RuntimeRequest().watchdog;
};

// What one of the two sides left in the capture's checkpoints.
struct JudgedSide {
  std::function<bool(const CheckpointInfo&)> departs;  // From the live run, or was not read.
  // Empty if it was not read.
  std::function<std::optional<Bytes>(const CheckpointInfo&)> bytes;
  std::set<uint64_t> not_put_back;  // Checkpoints, and 0 for any contents.
  RanOn on;
  bool is_live = false;
};

class PrecisionJudge {
 public:
  PrecisionJudge(const FrameFile& file, const JudgeSettings& settings, WorkerOptions options);

  // Both sides have read it. What the CPU cannot answer is undecided, with the reason.
  Ruling rule(const CheckpointInfo& checkpoint, const std::array<JudgedSide, 2>& sides);

 private:
  Ruling ask(const JudgeRequest& request);

  const FrameFile& file_;
  uint64_t limit_;
  WarmWorker worker_;
};

}  // namespace fp
