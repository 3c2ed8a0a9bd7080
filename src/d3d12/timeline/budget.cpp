#include "d3d12/timeline/budget.h"

#include <algorithm>
#include <map>

namespace fp {
namespace {

// Readback memory is taken exactly up to this much in a batch, and in whole blocks beyond it.
constexpr uint64_t kLargestBatch = 1024 * kMiB;

struct Load {
  uint64_t total = 0;
  uint64_t outputs = 0;

  void add(const Copy& copy) {
    total += copy.staging;
    if (copy.kind == CopyKind::Output) outputs += copy.staging;
  }
  void remove(const Copy& copy) {
    total -= copy.staging;
    if (copy.kind == CopyKind::Output) outputs -= copy.staging;
  }
  Load operator+(Load other) const { return {total + other.total, outputs + other.outputs}; }
  bool fits(uint64_t budget) const { return total <= budget && outputs <= budget / 3 * 2; }
};

// Copies with no place for a cut between them.
struct Group {
  uint32_t cut_after = 0;  // Where a cut before it would go.
  std::vector<Copy> copies;
  Load load;
};

std::vector<Group> group_copies(const std::vector<Copy>& copies, const std::vector<bool>& may_cut) {
  std::vector<Group> groups;
  uint32_t next = 0;
  for (const Copy& copy : copies) {
    while (next < copy.after && !may_cut[next]) ++next;
    if (groups.empty() || may_cut[next]) groups.push_back({next});
    groups.back().copies.push_back(copy);
    groups.back().load.add(copy);
    next = copy.after;
  }
  return groups;
}

void shrink(Group& group, uint64_t budget, std::vector<Gap>& gaps) {
  if (group.copies.size() == 1) return;
  std::vector<bool> dropped(group.copies.size());
  const auto yields = [](const Copy& copy) {
    return copy.kind == CopyKind::Output || copy.kind == CopyKind::Transfer;
  };
  for (const bool first_round : {true, false}) {
    for (size_t i = group.copies.size(); i-- > 0 && !group.load.fits(budget);) {
      const Copy& copy = group.copies[i];
      if (dropped[i] || copy.staging == 0 || (first_round && !yields(copy))) continue;
      dropped[i] = true;
      group.load.remove(copy);
      gaps.push_back({GapKind::Budget, copy.after, copy.region.resource,
                      "the readback budget ran out where the submission cannot be split"});
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < dropped.size(); ++i) {
    if (!dropped[i]) group.copies[kept++] = group.copies[i];
  }
  group.copies.resize(kept);
}

void restore_states(std::vector<Cut>& cuts, std::span<const StateChange> changes) {
  std::map<std::pair<ObjectId, uint32_t>, D3D12_RESOURCE_STATES> states;
  auto change = changes.begin();
  for (Cut& cut : cuts) {
    cut.restored.clear();
    for (; change != changes.end() && change->call <= cut.after; ++change) {
      states[{change->resource, change->subresource}] = change->state;
    }
    for (const auto& [key, state] : states) {
      if (state != D3D12_RESOURCE_STATE_COMMON)
        cut.restored.push_back({key.first, key.second, state});
    }
  }
}

}  // namespace

void fit_budget(Plan& plan, uint64_t budget, const std::vector<bool>& may_cut,
                std::span<const StateChange> changes) {
  std::vector<Group> groups = group_copies(plan.copies, may_cut);
  plan.copies.clear();
  Load load;
  for (Group& group : groups) {
    shrink(group, budget, plan.gaps);
    const Load both = load + group.load;
    if (load.total > 0 && group.load.total > 0 &&
        (!both.fits(budget) || both.total > kLargestBatch)) {
      plan.cuts.push_back({group.cut_after, static_cast<uint32_t>(plan.copies.size())});
      load = {};
    }
    load = load + group.load;
    plan.copies.insert(plan.copies.end(), group.copies.begin(), group.copies.end());
  }
  restore_states(plan.cuts, changes);
}

void add_cuts(Plan& plan, std::span<const uint32_t> after, std::span<const StateChange> changes) {
  if (after.empty()) return;
  for (const uint32_t call : after) {
    const auto behind = std::ranges::upper_bound(plan.copies, call, {}, &Copy::after);
    plan.cuts.push_back({call, static_cast<uint32_t>(behind - plan.copies.begin())});
  }
  std::ranges::stable_sort(plan.cuts, {}, &Cut::after);
  restore_states(plan.cuts, changes);
}

}  // namespace fp
