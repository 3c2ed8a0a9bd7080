// The resources that a call names in its arguments: copies, clears, resolves and the like.
#pragma once

#include <span>

#include "d3d12/api/call.h"
#include "d3d12/timeline/access.h"

namespace fp {

// `views` are those that stand before the call on its tape.
void add_named_accesses(const api::Call& call, std::span<const Descriptor> views, Accesses& out);

// What drawing to the view does.
Use target_use(const Descriptor& view);

}  // namespace fp
