#include "model/named_ranges.h"

#include <algorithm>

namespace fp {

std::vector<ObjectId> NamedRanges::others_in(Range range, ObjectId id) const {
  std::vector<ObjectId> others;
  for_overlapping(range, [&](ObjectId other, Range) {
    if (other != id) others.push_back(other);
  });
  std::ranges::sort(others);
  return others;
}

uint64_t NamedRanges::next_start(uint64_t place) const {
  uint64_t next = UINT64_MAX;
  for (const auto& [bits, ends] : by_size_) {
    const auto behind = ends.upper_bound({place, ObjectId{UINT64_MAX}});
    if (behind != ends.end()) next = std::min(next, behind->first.first);
  }
  return next;
}

}  // namespace fp
