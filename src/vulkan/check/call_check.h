// Walks a capture, and shows each call to the checks of descriptors and synchronisation.
#pragma once

#include "model/check_filter.h"
#include "store/frame_file.h"

namespace fp::vk::checking {

CheckedCalls check_calls(const FrameFile& file, const CheckFilter& filter, Findings& findings);

}  // namespace fp::vk::checking
