// The gaps of a capture that a capture of its replay has too.
#pragma once

#include <deque>
#include <set>

#include "model/common_steps.h"
#include "store/frame_file.h"

namespace fp {

class LastingGaps {
 public:
  explicit LastingGaps(const FrameFile& original);

  // Plans bring their own gaps along. The others are only in the original's table.
  void add_planned(std::span<const Gap> gaps);
  std::vector<steps::Missed> take_up_to(int64_t event);

 private:
  std::deque<std::pair<int64_t, Gap>> gaps_;  // By event.
  std::set<std::pair<GapKind, std::string>> planned_;
};

}  // namespace fp
