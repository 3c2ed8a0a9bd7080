// Runs a capture's shaders on the CPU, each call from the live run's bytes, and watches for faults.
#pragma once

#include "d3d12/soft/machine.h"
#include "model/check_filter.h"
#include "model/runtime.h"

namespace fp::soft {

// `chosen` ascends.
CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                             redo::Settings settings, const Progress& progress);

}  // namespace fp::soft
