// Finds the writes of a frame that no checkpoint holds.
#pragma once

#include "model/readings.h"
#include "store/frame_file.h"

namespace fp::vk {

Coverage coverage_of(const FrameFile& file);

}  // namespace fp::vk
