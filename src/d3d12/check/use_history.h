// The latest read and the latest write of each part of a resource or heap.
#pragma once

#include "d3d12/check/touch.h"

namespace fp {

struct PastUse {
  EventSite at;
  ObjectId resource = ObjectId::None;
  Range parts;
  bool writes = false;
  bool sure = false;
  bool exact = false;

  static PastUse of(const Touch& touch, EventSite at) {
    return {at, touch.id(), touch.parts, touch.use.writes, touch.sure(), touch.exact};
  }
};

class UseHistory {
 public:
  void add(const PastUse& use);
  void forget(Range parts);

  // The writes that overlap `use`, and the reads too if it writes. The newest comes first. So that
  // a wide view costs little, only the lowest few of each are given.
  std::vector<PastUse> conflicts(const PastUse& use) const;

 private:
  struct Run {
    uint64_t end = 0;
    PastUse use;
  };
  using Runs = std::map<uint64_t, Run>;  // By first part.

  static void cut_out(Runs& runs, Range parts);

  Runs reads_;
  Runs writes_;
};

}  // namespace fp
