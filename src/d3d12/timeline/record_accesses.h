// The resources that a call reaches through its records.
#pragma once

#include "d3d12/timeline/bound_accesses.h"
#include "d3d12/timeline/call_records.h"

namespace fp {

// Also adds what is bound in the usual way, if the call runs shaders. Returns how many of the
// records' addresses lie in no buffer.
size_t add_record_accesses(const api::Call& call, const CallRecords& records,
                           const Bindings& bindings, BoundAccesses& bound, Accesses& out);

}  // namespace fp
