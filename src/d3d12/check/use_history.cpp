#include "d3d12/check/use_history.h"

namespace fp {

std::vector<PastUse> UseHistory::conflicts(const PastUse& use) const {
  constexpr int kMostConflicts = 32;
  std::vector<PastUse> found;
  const auto search = [&](const RangeMap<PastUse>& uses) {
    for (const auto& run : uses.overlapping(use.parts) | std::views::take(kMostConflicts))
      found.push_back(run.value);
  };
  search(writes_);
  if (use.writes) search(reads_);
  std::ranges::stable_sort(found, std::greater(),
                           [](const PastUse& each) { return each.at.event; });
  return found;
}

}  // namespace fp
