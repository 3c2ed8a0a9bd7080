#include "inspect/range_index.h"

#include <algorithm>
#include <utility>

namespace fp {
namespace {

constexpr size_t kRunsInOne = 8;

}  // namespace

RangeIndex::RangeIndex(std::vector<Range> ranges) {
  levels_.push_back(std::move(ranges));
  while (levels_.back().size() > 1) {
    const std::vector<Range>& parts = levels_.back();
    std::vector<Range> runs((parts.size() + kRunsInOne - 1) / kRunsInOne, {.first = UINT64_MAX});
    for (size_t i = 0; i < parts.size(); ++i) {
      Range& run = runs[i / kRunsInOne];
      run = {.first = std::min(run.first, parts[i].first), .end = std::max(run.end, parts[i].end)};
    }
    levels_.push_back(std::move(runs));
  }
}

size_t RangeIndex::missing_run(size_t edge, bool ends_there, Range wanted) const {
  size_t longest = 0;
  size_t length = 1;
  for (const std::vector<Range>& runs : levels_) {
    if (edge % length != 0) break;
    const Range run = runs[edge / length - (ends_there ? 1 : 0)];
    if (std::max(run.first, wanted.first) < std::min(run.end, wanted.end)) break;
    longest = std::exchange(length, length * kRunsInOne);
  }
  return longest;
}

size_t RangeIndex::back_to_overlap(size_t count, Range wanted) const {
  for (size_t run = 1; count > 0 && run > 0; count -= run) run = missing_run(count, true, wanted);
  return count;
}

size_t RangeIndex::on_to_overlap(size_t index, Range wanted) const {
  const size_t size = levels_[0].size();
  for (size_t run = 1; index < size && run > 0; index += run)
    run = missing_run(index, false, wanted);
  return std::min(index, size);
}

}  // namespace fp
