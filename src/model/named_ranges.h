// Finds those of many named ranges that overlap a given one. They may overlap each other.
#pragma once

#include <bit>

#include "format/ids.h"
#include "model/range_map.h"

namespace fp {

class NamedRanges {
 public:
  void add(ObjectId id, Range range) { by_size_[size_class(range)][{range.first, id}] = range.end; }
  void remove(ObjectId id, Range range) { by_size_[size_class(range)].erase({range.first, id}); }

  // Calls `visit(id, range)` in no set order.
  void for_overlapping(Range range, auto visit) const {
    for (const auto& [bits, ends] : by_size_) {
      const uint64_t longest = UINT64_MAX >> (64 - bits);
      const uint64_t lowest = range.first - std::min(range.first, longest);
      for (auto each = ends.lower_bound({lowest, ObjectId::None});
           each != ends.end() && each->first.first < range.end; ++each) {
        const auto& [start, end] = *each;
        if (range.first < end) visit(start.second, Range{start.first, end});
      }
    }
  }

  // The ids of those but `id` that overlap its range, ascending.
  std::vector<ObjectId> others_in(Range range, ObjectId id) const;
  // Where the first one starts that starts behind `place`, or UINT64_MAX.
  uint64_t next_start(uint64_t place) const;

 private:
  // A search looks back as far as the longest range could reach. One long range among many short
  // ones would make that slow, so each is kept with those of about its own length.
  static int size_class(Range range) { return std::bit_width((range.end - range.first) | 1); }

  std::map<int, std::map<std::pair<uint64_t, ObjectId>, uint64_t>> by_size_;
};

}  // namespace fp
