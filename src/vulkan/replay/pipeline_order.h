// Finds what the order of threads can reach in a pipeline.
#pragma once

#include "model/thread_order.h"
#include "store/frame_file.h"

namespace fp::vk {

// Empty if it reaches nothing.
std::optional<PipelineOrder> pipeline_order(const FrameFile& file, int64_t pipeline);

}  // namespace fp::vk
