// Looks through checkpoints for NaNs, infinities and counters that ran out.
#pragma once

#include <span>

#include "model/check_filter.h"
#include "store/frame_file.h"

namespace fp {

// `chosen` are the draws and dispatches that the filter allows, ascending. Gives the number of
// checkpoints that were looked at.
uint64_t check_values(const FrameFile& file, const CheckFilter& filter,
                      std::span<const int64_t> chosen, Findings& findings);

}  // namespace fp
