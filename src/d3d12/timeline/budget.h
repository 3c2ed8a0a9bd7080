// Fits a plan's copies into the readback memory, by cutting the submission or leaving copies out.
#pragma once

#include <span>

#include "d3d12/timeline/plan.h"
#include "d3d12/timeline/resource_states.h"

namespace fp {

// Fills in `plan.cuts`. `may_cut` says for each call whether the submission can be split after it.
// Where it cannot, outputs and transfers give way first, and each copy left out becomes a gap. A
// copy that is larger than the budget, but can run alone, is kept.
void fit_budget(Plan& plan, uint64_t budget, const std::vector<bool>& may_cut,
                std::span<const StateChange> changes);

// Also cuts after each of these calls, behind its copies.
void add_cuts(Plan& plan, std::span<const uint32_t> after, std::span<const StateChange> changes);

}  // namespace fp
