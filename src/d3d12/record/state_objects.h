// Learns a new state object's exports, and their identifiers from the runtime.
#pragma once

#include "d3d12/record/recorder.h"

namespace fp::record {

// Null if `creation` makes no state object, or its exports cannot be worked out.
std::shared_ptr<const Exports> learn_exports(IUnknown* real, const Creation& creation);

}  // namespace fp::record
