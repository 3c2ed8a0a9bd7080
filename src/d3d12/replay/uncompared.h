// Finds what a frame wrote that none of its checkpoints holds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/readings.h"
#include "store/frame_file.h"

namespace fp {

Coverage coverage_of(const FrameFile& file);

}  // namespace fp
