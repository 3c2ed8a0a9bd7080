// A set of whole numbers, kept as ranges.
#pragma once

#include <variant>

#include "model/range_map.h"

namespace fp {

class RangeSet {
 public:
  void add(Range range);
  void remove(Range range);

  // The parts of `range` that are in the set, or that are not: ascending, and apart.
  std::vector<Range> ranges(Range range = {0, UINT64_MAX}) const;
  std::vector<Range> missing(Range range) const;
  bool holds(Range range) const {
    if (many_.empty()) return only_.first <= range.first && range.end <= only_.end;
    const auto runs = many_.overlapping(range);
    return !runs.empty() && runs.front().range.first <= range.first &&
           range.end <= runs.front().range.end;
  }
  bool overlaps(Range range) const { return !ranges(range).empty(); }

 private:
  // Most sets are one range, which needs no memory. At most one of these two is not empty.
  Range only_;
  RangeMap<std::monostate> many_;
};

}  // namespace fp
