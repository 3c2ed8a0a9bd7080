// Says which copies hold what a draw found in each of its bindings, and what it left there.
#pragma once

#include "inspect/json_rows.h"
#include "inspect/origins.h"

namespace fp {

// Gives a row of `bindings` the keys "before" and "after". Each is null, as where no resource is
// bound or the draw does not write it, or else
//  {"source": "live", "checkpoint": 4, "contents": null, "z": 0, "format": "R32_UINT",
//   "missing": null, "reason": null}
// `source` is "unknown" if any part of the view is, and `missing` is then the latest such write.
// The copy is the one that holds a texture's first slice, or all of a buffer's range. `z` is that
// slice's place in it, and `format` is how the view reads it, or null where that is fixed.
void add_binding_origins(Origins& origins, uint64_t event, Json& binding);

}  // namespace fp
