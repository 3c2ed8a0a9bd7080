// Refuses a step that describes an object larger than any runtime makes, before it is believed.
#pragma once

#include "d3d12/plan/steps.h"

namespace fp {

// Throws an Error for bad input. docs/files.md states the limits.
void check_limits(steps::Kind kind, ByteView bytes);

}  // namespace fp
