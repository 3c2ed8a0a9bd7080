// Writes a replay as a capture of its own, whose checkpoints are what the replay left.
#pragma once

#include <deque>
#include <set>

#include "cli/rule_flags.h"
#include "cli/seal_report.h"
#include "d3d12/stored/respool.h"
#include "store/staged_file.h"

namespace fp {

class ReplayCapture {
 public:
  ReplayCapture(EditedFrame& frame, const std::filesystem::path& output);

  void add(const Step& step);
  Respool& spool() { return *respool_; }
  SealedFile finish();

 private:
  struct OriginalGap {
    int64_t event = 0;
    Gap gap;
  };

  void add_gaps_up_to(int64_t event);

  EditedFrame& frame_;
  std::filesystem::path output_;
  StagedFile spool_;
  std::optional<Respool> respool_;
  std::deque<OriginalGap> gaps_;
  std::set<std::pair<GapKind, std::string>> planned_gaps_;
};

}  // namespace fp
