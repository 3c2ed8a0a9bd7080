#include "model/range_set.h"

#include <algorithm>
#include <utility>

namespace fp {

void RangeSet::add(Range range) {
  if (range.empty()) return;
  if (many_.empty() && only_.empty()) only_ = range;
  if (many_.empty() && range.first <= only_.end && only_.first <= range.end) {
    only_ = {std::min(only_.first, range.first), std::max(only_.end, range.end)};
    return;
  }
  many_.set(std::exchange(only_, {}), {});
  many_.set(range, {});
}

void RangeSet::remove(Range range) {
  many_.set(std::exchange(only_, {}), {});
  many_.erase(range);
}

std::vector<Range> RangeSet::ranges(Range range) const {
  std::vector<Range> found;
  const auto add_part = [&](Range held) {
    const Range both{std::max(held.first, range.first), std::min(held.end, range.end)};
    if (!both.empty()) found.push_back(both);
  };
  add_part(only_);
  for (const auto& run : many_.overlapping(range)) add_part(run.range);
  return found;
}

std::vector<Range> RangeSet::missing(Range range) const {
  std::vector<Range> holes;
  for (const Range& held : ranges(range)) {
    if (held.first > range.first) holes.push_back({range.first, held.first});
    range.first = held.end;
  }
  if (!range.empty()) holes.push_back(range);
  return holes;
}

}  // namespace fp
