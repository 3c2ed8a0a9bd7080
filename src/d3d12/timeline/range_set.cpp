#include "d3d12/timeline/range_set.h"

#include <algorithm>
#include <utility>

namespace fp {

void RangeSet::add(Range range) {
  if (range.first >= range.end) return;
  if (ends_.empty()) {
    if (only_ == Range{}) only_ = range;
    if (range.first <= only_.end && only_.first <= range.end) {
      only_ = {std::min(only_.first, range.first), std::max(only_.end, range.end)};
      return;
    }
    ends_.emplace(only_.first, only_.end);
    only_ = {};
  }
  auto next = ends_.upper_bound(range.first);
  const bool joins = next != ends_.begin() && std::prev(next)->second >= range.first;
  const auto merged = joins ? std::prev(next) : ends_.emplace_hint(next, range.first, range.end);
  merged->second = std::max(merged->second, range.end);
  for (; next != ends_.end() && next->first <= merged->second; next = ends_.erase(next)) {
    merged->second = std::max(merged->second, next->second);
  }
}

void RangeSet::remove(Range range) {
  if (range.first >= range.end) return;
  if (const Range only = std::exchange(only_, {}); only != Range{})
    ends_.emplace(only.first, only.end);
  auto each = ends_.upper_bound(range.first);
  if (each != ends_.begin() && std::prev(each)->second > range.first) --each;
  while (each != ends_.end() && each->first < range.end) {
    const Range held{each->first, each->second};
    each = ends_.erase(each);
    if (held.first < range.first) ends_.emplace(held.first, range.first);
    if (held.end > range.end) ends_.emplace(range.end, held.end);
  }
}

std::vector<Range> RangeSet::missing(Range range) const {
  std::vector<Range> holes;
  auto next = ends_.upper_bound(range.first);
  if (next != ends_.begin()) --next;
  const auto pass = [&](Range known) {
    if (known.first > range.first) holes.push_back({range.first, known.first});
    range.first = std::max(range.first, known.end);
  };
  if (only_.first < range.end) pass(only_);
  for (; next != ends_.end() && next->first < range.end; ++next) pass({next->first, next->second});
  if (range.first < range.end) holes.push_back(range);
  return holes;
}

std::vector<Range> RangeSet::ranges() const {
  if (only_ != Range{}) return {only_};
  std::vector<Range> all;
  all.reserve(ends_.size());
  for (const auto& [first, end] : ends_) all.push_back({first, end});
  return all;
}

}  // namespace fp
