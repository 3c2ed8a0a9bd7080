// Works out which runtime the value of --runtime names.
#pragma once

#include "d3d12/replay/runtime.h"

namespace fp {

// `typed` is empty for the system's. Throws an Error if it names no runtime that this build can
// use.
RuntimePlace locate_runtime(const std::string& typed);

}  // namespace fp
