// Finds a thread that comes to the start of a loop as it did before, and so will for ever.
#pragma once

#include <map>

#include "cpu/wave.h"

namespace fp::watch {

class EndlessLoops {
 public:
  struct Stuck {
    uint32_t lane = 0;
    bool can_be_freed =
        false;  // Its end depends on memory that the shader writes, or on other lanes.
  };

  void began(const cpu::Wave& wave) { waves_.erase(&wave); }
  void note_change() { ++changes_; }
  std::optional<Stuck> repeated(const cpu::Wave& wave, uint32_t start, cpu::Mask lanes);

 private:
  // What its branches depend on.
  struct Loop {
    std::vector<ir::Value> phis;
    bool reads_changing = false;
    bool waits_for_others = false;
  };
  struct Seen {
    uint64_t rounds = 0;
    uint64_t saved_at = 0;
    uint64_t changes = 0;
    cpu::Mask lanes = 0;
    std::vector<cpu::Row> rows;
  };

  const Loop& loop_at(const cpu::Program& program, uint32_t start);

  uint64_t changes_ = 0;
  std::map<std::pair<const cpu::Program*, uint32_t>, Loop> loops_;
  std::map<const cpu::Wave*, std::map<uint32_t, Seen>> waves_;
};

}  // namespace fp::watch
