// Values for ranges of whole numbers, such as bytes of a buffer.
#pragma once

#include <map>
#include <ranges>

#include "base/hash.h"

namespace fp {

struct Range {
  uint64_t first = 0;
  uint64_t end = 0;

  bool empty() const { return first >= end; }
  bool operator==(const Range&) const = default;
};

template <class Value>
class RangeMap {
 public:
  struct Run {
    Range range;
    Value value;
  };

  // Neighbours with equal values become one run.
  void set(Range range, const Value& value) {
    if (range.empty()) return;
    auto next = erase(range);
    if (next != runs_.end() && next->first == range.end && next->second.value == value) {
      range.end = next->second.range.end;
      next = runs_.erase(next);
    }
    Run* const before = next == runs_.begin() ? nullptr : &std::prev(next)->second;
    if (before && before->range.end == range.first && before->value == value) {
      before->range.end = range.end;
    } else {
      runs_.emplace_hint(next, range.first, Run{range, value});
    }
  }

  // Gives the place behind the range.
  auto erase(Range range) {
    auto each = first_reaching(runs_, range.first);
    while (!range.empty() && each != runs_.end() && each->first < range.end) {
      Run& run = each->second;
      if (run.range.end > range.end)
        runs_.emplace(range.end, Run{{range.end, run.range.end}, run.value});
      run.range.end = range.first;
      each = run.range.empty() ? runs_.erase(each) : std::next(each);
    }
    return each;
  }

  // The whole runs that overlap it, ascending.
  auto overlapping(Range range) const {
    const auto first = first_reaching(runs_, range.first);
    return std::ranges::subrange(first, range.empty() ? first : runs_.lower_bound(range.end)) |
           std::views::values;
  }

  bool empty() const { return runs_.empty(); }

 private:
  static auto first_reaching(auto& runs, uint64_t number) {
    const auto next = runs.upper_bound(number);
    return next != runs.begin() && std::prev(next)->second.range.end > number ? std::prev(next)
                                                                              : next;
  }

  std::map<uint64_t, Run> runs_;  // By first number.
};

}  // namespace fp
