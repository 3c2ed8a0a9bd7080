// The latest read and the latest write of each part of a resource or heap.
#pragma once

#include "d3d12/check/touch.h"
#include "model/findings.h"

namespace fp {

struct PastUse {
  EventSite at;
  ObjectId resource = ObjectId::None;
  Range parts;
  bool writes = false;
  bool sure = false;
  bool exact = false;

  bool operator==(const PastUse&) const = default;

  static PastUse of(const Touch& touch, EventSite at) {
    return {at, touch.id(), touch.parts, touch.use.writes, touch.sure(), touch.exact};
  }
};

class UseHistory {
 public:
  void add(const PastUse& use) { (use.writes ? writes_ : reads_).set(use.parts, use); }
  void forget(Range parts) {
    reads_.erase(parts);
    writes_.erase(parts);
  }

  // The writes that overlap `use`, and the reads too if it writes. The newest comes first. So that
  // a wide view costs little, only the lowest few of each are given.
  std::vector<PastUse> conflicts(const PastUse& use) const;

 private:
  RangeMap<PastUse> reads_;
  RangeMap<PastUse> writes_;
};

}  // namespace fp
