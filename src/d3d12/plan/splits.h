// Puts splits into a plan, with the states that must be put back behind each.
#pragma once

#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/plan.h"

namespace fp {

// As the budget needs them. Each copy that is left out becomes a gap.
void split_for_budget(Plan& plan, uint64_t budget, const std::vector<bool>& may_split,
                      std::span<const StateChange> changes = {});

// After each of these calls, behind its copies.
void add_splits(Plan& plan, std::span<const uint32_t> after, std::span<const StateChange> changes);

// A query that was split needs one more split behind its end, where its parts are added up before
// any call can resolve it.
class QuerySplits {
 public:
  void see(const Action& action);
  // Given the plan of each part in turn, the calls after which it needs those splits.
  std::vector<uint32_t> needed(const Plan& part, const std::vector<bool>& may_split);

 private:
  std::vector<Range> ended_;  // From the call that began each, to the one that ended it.
  std::set<uint32_t> places_;
};

}  // namespace fp
