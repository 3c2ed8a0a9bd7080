// Writes a replay as a spool of its own, whose checkpoints are what the replay left.
#pragma once

#include <deque>
#include <set>

#include "d3d12/stored/respool.h"
#include "model/runtime.h"

namespace fp {

class ReplayCapture {
 public:
  ReplayCapture(const FrameFile& file, StepSource& source, const std::filesystem::path& spool);

  void add(const Step& step);
  Respool& spool() { return respool_; }
  void finish(const RanOn& on);

 private:
  struct OriginalGap {
    int64_t event = 0;
    Gap gap;
  };

  void add_gaps_up_to(int64_t event);

  Respool respool_;
  std::deque<OriginalGap> gaps_;
  std::set<std::pair<GapKind, std::string>> planned_gaps_;
};

}  // namespace fp
