#include "d3d12/plan/splits.h"

#include "capture/budget.h"

namespace fp {
namespace {

void restore_states(std::vector<Split>& splits, std::span<const StateChange> changes) {
  std::map<std::pair<ObjectId, uint32_t>, RestoredState> states;
  auto change = changes.begin();
  for (Split& split : splits) {
    split.restored.clear();
    for (; change != changes.end() && change->call <= split.after; ++change) {
      states[{change->resource, change->subresource}] = {
          .resource = change->resource,
          .subresource = change->subresource,
          .state = change->state,
          .splitting = change->split_to.has_value(),
          .split_to = change->split_to.value_or(D3D12_RESOURCE_STATE_COMMON)};
    }
    for (const auto& [key, each] : states) {
      if (each.state != D3D12_RESOURCE_STATE_COMMON || each.splitting)
        split.restored.push_back(each);
    }
  }
}

}  // namespace

void split_for_budget(Plan& plan, uint64_t budget, const std::vector<bool>& may_split,
                      std::span<const StateChange> changes) {
  std::vector<CopyCost> costs;
  costs.reserve(plan.copies.size());
  for (const Copy& copy : plan.copies) costs.push_back({copy.after, copy.kind, copy.staging});
  const FittedCopies fitted = fit_budget(costs, budget, may_split);
  for (const size_t index : fitted.dropped) {
    Copy& copy = plan.copies[index];
    plan.gaps.push_back({GapKind::Budget, std::exchange(copy.after, kNoCall), copy.region.resource,
                         "the readback budget ran out where the submission cannot be split"});
  }
  std::erase_if(plan.copies, [](const Copy& copy) { return copy.after == kNoCall; });
  for (const auto [after, copy] : fitted.splits) plan.splits.push_back({after, copy});
  restore_states(plan.splits, changes);
}

void add_splits(Plan& plan, std::span<const uint32_t> after, std::span<const StateChange> changes) {
  if (after.empty()) return;
  for (const uint32_t call : after) {
    const auto behind = std::ranges::upper_bound(plan.copies, call, {}, &Copy::after);
    plan.splits.push_back({call, static_cast<uint32_t>(behind - plan.copies.begin())});
  }
  std::ranges::stable_sort(plan.splits, {}, &Split::after);
  restore_states(plan.splits, changes);
}

void QuerySplits::see(const Action& action) {
  if (action.kind == ActionKind::EndQuery && action.queries.begun_by != kNoCall)
    ended_.push_back({action.queries.begun_by, action.number});
}

std::vector<uint32_t> QuerySplits::needed(const Plan& part, const std::vector<bool>& may_split) {
  for (const Split& split : part.splits) places_.insert(split.after);
  std::vector<uint32_t> added;
  for (const auto [begin, end] : std::exchange(ended_, {})) {
    const auto next = places_.lower_bound(begin);
    if (next == places_.end() || *next >= end) continue;
    uint32_t place = end;
    while (place < may_split.size() && !may_split[place]) ++place;
    if (place < may_split.size() && places_.insert(place).second) added.push_back(place);
  }
  return added;
}

}  // namespace fp
