#include "capture/budget.h"

namespace fp {
namespace {

// Readback memory is taken exactly up to this much in a batch, and in whole blocks beyond it.
constexpr uint64_t kLargestBatch = 1024 * kMiB;

struct Load {
  uint64_t total = 0;
  uint64_t outputs = 0;

  void add(const CopyCost& copy) {
    total += copy.staging;
    if (copy.kind == CopyKind::Output) outputs += copy.staging;
  }
  void remove(const CopyCost& copy) {
    total -= copy.staging;
    if (copy.kind == CopyKind::Output) outputs -= copy.staging;
  }
  Load operator+(Load other) const { return {total + other.total, outputs + other.outputs}; }
  bool fits(uint64_t budget) const { return total <= budget && outputs <= budget / 3 * 2; }
};

// Leaves out copies of a group, from `first` on, that has no place for a split. Gives what is left.
Load shrink(std::span<const CopyCost> group, size_t first, uint64_t budget,
            std::vector<size_t>& dropped) {
  Load load;
  for (const CopyCost& copy : group) load.add(copy);
  for (const bool yielding : {true, false}) {
    for (size_t i = group.size(); group.size() > 1 && i-- > 0 && !load.fits(budget);) {
      const CopyCost& copy = group[i];
      const bool yields = copy.kind == CopyKind::Output || copy.kind == CopyKind::Transfer;
      if (copy.staging == 0 || yields != yielding) continue;
      load.remove(copy);
      dropped.push_back(first + i);
    }
  }
  return load;
}

}  // namespace

uint64_t budget_within(uint64_t free_memory, uint64_t usual) {
  constexpr uint64_t kLeastBudget = 16 * kMiB;
  return std::min(std::max(free_memory / 4 / kMiB * kMiB, kLeastBudget), usual);
}

FittedCopies fit_budget(std::span<const CopyCost> copies, uint64_t budget,
                        const std::vector<bool>& may_split) {
  // The first place from the copy before on, or else the copy's own call.
  const auto place_before = [&](size_t copy) {
    uint32_t place = copy > 0 ? copies[copy - 1].after : 0;
    while (place < copies[copy].after && !may_split[place]) ++place;
    return place;
  };
  FittedCopies fitted;
  Load load;
  for (size_t first = 0, end = 1; first < copies.size(); first = end++) {
    while (end < copies.size() && !may_split[place_before(end)]) ++end;
    const auto kept = static_cast<uint32_t>(first - fitted.dropped.size());
    const Load group = shrink(copies.subspan(first, end - first), first, budget, fitted.dropped);
    const Load both = load + group;
    const bool splits =
        load.total > 0 && group.total > 0 && (!both.fits(budget) || both.total > kLargestBatch);
    if (splits) fitted.splits.push_back({.after = place_before(first), .copy = kept});
    load = splits ? group : both;
  }
  return fitted;
}

}  // namespace fp
