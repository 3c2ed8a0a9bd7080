// What the order of threads can reach in a pipeline of a capture, over all of its stages.
#pragma once

#include "model/thread_order.h"
#include "store/frame_file.h"

namespace fp {

// It is worked out from the bytecode. A shader that cannot be read excuses nothing. Empty if
// the order reaches nothing.
std::optional<PipelineOrder> pipeline_order(const FrameFile& file, int64_t pipeline);

}  // namespace fp
