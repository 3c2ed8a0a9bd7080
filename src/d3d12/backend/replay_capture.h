// Writes a replay as a spool of its own, whose checkpoints are what the replay left.
#pragma once

#include "d3d12/stored/respool.h"
#include "model/runtime.h"
#include "seal/lasting_gaps.h"

namespace fp {

class ReplayCapture {
 public:
  ReplayCapture(const FrameFile& file, StepSource& source, const std::filesystem::path& spool);

  void add(const Step& step);
  Respool& spool() { return respool_; }
  void finish(const RanOn& on);

 private:
  void add_gaps_up_to(int64_t event);

  Respool respool_;
  LastingGaps gaps_;
};

}  // namespace fp
