// Says which copies hold what a draw found in each of its bindings, and what it left there.
#pragma once

#include "inspect/json_rows.h"
#include "inspect/origins.h"

namespace fp {

// Gives a row of `bindings` the keys "before" and "after", which docs/draws.md describes. Each is
// null where no resource is bound, and the second where the draw does not write it.
void add_binding_origins(Origins& origins, Moment draw, Json& binding);

}  // namespace fp
