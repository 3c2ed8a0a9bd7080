// The operations on integers, for operands that are floats with bounds. DXBC has no types, so it
// chooses, negates and tests floats with these.
#pragma once

#include "ir/operations.h"
#include "judge/bounds.h"

namespace fp::judge {

// `a` or `b` can have more than one value. The result is unknown unless it does not rest on which.
Bounds on_float_bits(ir::Code code, const Bounds& a, const Bounds& b);

// Whether its bits are other than 0. Empty if that is not known.
std::optional<bool> truth_of(const Bounds& value);

}  // namespace fp::judge
