// Puts splits into a plan, with the states that must be put back behind each.
// As the budget needs them. Each copy that is left out becomes a gap.
#pragma once

#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/plan.h"

namespace fp {

void split_for_budget(Plan& plan, uint64_t budget, const std::vector<bool>& may_split,
                      std::span<const StateChange> changes = {});

// After each of these calls, behind its copies.
void add_splits(Plan& plan, std::span<const uint32_t> after, std::span<const StateChange> changes);

}  // namespace fp
