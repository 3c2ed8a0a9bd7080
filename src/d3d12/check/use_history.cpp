#include "d3d12/check/use_history.h"

#include <algorithm>

namespace fp {
namespace {

constexpr int kMostConflicts = 32;

auto first_reaching(auto& runs, uint64_t part) {
  const auto next = runs.upper_bound(part);
  return next != runs.begin() && std::prev(next)->second.end > part ? std::prev(next) : next;
}

}  // namespace

void UseHistory::add(const PastUse& use) {
  Runs& runs = use.writes ? writes_ : reads_;
  cut_out(runs, use.parts);
  runs[use.parts.first] = {use.parts.end, use};
}

void UseHistory::forget(Range parts) {
  cut_out(reads_, parts);
  cut_out(writes_, parts);
}

std::vector<PastUse> UseHistory::conflicts(const PastUse& use) const {
  std::vector<PastUse> found;
  const auto search = [&](const Runs& runs) {
    auto run = first_reaching(runs, use.parts.first);
    for (int n = 0; n < kMostConflicts && run != runs.end() && run->first < use.parts.end; ++n) {
      found.push_back(run++->second.use);
    }
  };
  search(writes_);
  if (use.writes) search(reads_);
  std::ranges::stable_sort(found, std::greater(),
                           [](const PastUse& each) { return each.at.event; });
  return found;
}

void UseHistory::cut_out(Runs& runs, Range parts) {
  auto run = first_reaching(runs, parts.first);
  while (run != runs.end() && run->first < parts.end) {
    if (run->second.end > parts.end) runs.emplace(parts.end, run->second);
    if (run->first < parts.first) {
      run++->second.end = parts.first;
    } else {
      run = runs.erase(run);
    }
  }
}

}  // namespace fp
