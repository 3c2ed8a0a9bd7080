// Finds the next range of a list that overlaps a given one, without looking at most of the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fp {

// It keeps the bounds of runs of neighbours, so it is quick where neighbours lie close together, as
// the views of one array and the writes to a ring do.
class RangeIndex {
 public:
  struct Bounds {
    uint64_t start = 0;
    uint64_t end = 0;
  };

  explicit RangeIndex(std::vector<Bounds> ranges = {});

  // How many of the first `count` are left without those at their end that miss `wanted`.
  size_t back_to_overlap(size_t count, Bounds wanted) const;
  // The first from `index` on that overlaps, or else the list's size.
  size_t on_to_overlap(size_t index, Bounds wanted) const;

 private:
  // The length of the longest run that starts, or ends, at `edge` and misses. 0 if there is none.
  size_t missing_run(size_t edge, bool ends_there, Bounds wanted) const;

  std::vector<std::vector<Bounds>> levels_;  // The ranges, and then ever longer runs of them.
};

}  // namespace fp
