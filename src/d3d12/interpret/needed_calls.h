// Tells which earlier calls of its list set the state that an action uses.
// A root view or a table counts only if a shader reaches it.
#pragma once

#include "d3d12/interpret/bindings.h"

namespace fp {

std::set<uint32_t> calls_needed(const Action& action, Bindings& bindings);

}  // namespace fp
