// Walks a recording, and shows each call to the checks of descriptors and synchronisation.
#pragma once

#include "d3d12/check/check_filter.h"
#include "d3d12/stored/step_source.h"

namespace fp {

struct CheckedCalls {
  std::vector<int64_t> chosen;  // The draws and dispatches that the filter allows, ascending.
  uint64_t in_part = 0;         // So many of them reach more than could be checked.
};

CheckedCalls check_calls(StepSource& source, bool has_enhanced_barriers, const CheckFilter& filter,
                         Findings& findings);

}  // namespace fp
