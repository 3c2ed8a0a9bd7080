// Finds the next range of a list that overlaps a given one, without looking at most of the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/range_map.h"

namespace fp {

// It keeps the bounds of runs of neighbours, so it is quick where neighbours lie close together, as
// the views of one array and the writes to a ring do.
class RangeIndex {
 public:
  explicit RangeIndex(std::vector<Range> ranges = {});

  // How many of the first `count` are left without those at their end that miss `wanted`.
  size_t back_to_overlap(size_t count, Range wanted) const;
  // The first from `index` on that overlaps, or else the list's size.
  size_t on_to_overlap(size_t index, Range wanted) const;

 private:
  // The length of the longest run that starts, or ends, at `edge` and misses. 0 if there is none.
  size_t missing_run(size_t edge, bool ends_there, Range wanted) const;

  std::vector<std::vector<Range>> levels_;  // The ranges, and then ever longer runs of them.
};

}  // namespace fp
