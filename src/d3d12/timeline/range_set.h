// A set of whole numbers, kept as ranges.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace fp {

struct Range {
  uint64_t first = 0;
  uint64_t end = 0;

  bool operator==(const Range&) const = default;
};

class RangeSet {
 public:
  void add(Range range);
  void remove(Range range);

  // The parts of `range` that are not in the set.
  std::vector<Range> missing(Range range) const;

  // Ascending, and apart from each other.
  std::vector<Range> ranges() const;

 private:
  // Most sets are one range, which needs no memory. At most one of these two is not empty.
  Range only_;
  std::map<uint64_t, uint64_t> ends_;  // By first number.
};

}  // namespace fp
