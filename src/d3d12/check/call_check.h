// Walks a capture, and shows each call to the checks of descriptors and synchronisation.
#pragma once

#include "d3d12/stored/step_source.h"
#include "model/check_filter.h"

namespace fp {

CheckedCalls check_calls(StepSource& source, bool has_enhanced_barriers, const CheckFilter& filter,
                         Findings& findings);

}  // namespace fp
