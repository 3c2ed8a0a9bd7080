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
  bool overlaps(Range range) const { return !ranges(range).empty(); }

 private:
  // Most sets are one range, which needs no memory. At most one of these two is not empty.
  Range only_;
  RangeMap<std::monostate> many_;
};

}  // namespace fp
