// What the order of threads can reach in a pipeline of a capture, over all of its stages.
#pragma once

#include "d3d12/shader/shader_info.h"
#include "store/frame_file.h"

namespace fp {

struct PipelineOrder {
  std::vector<ShaderInfo> shaders;  // Empty if it reaches nothing.
  uint8_t targets = 0;              // A bit for each slot.
  bool coverage = false;            // Which samples are drawn, and so depth and stencil.
  bool vertices = false;            // What goes to stream output.
};

// It is worked out from the bytecode. A shader that cannot be read excuses nothing.
PipelineOrder pipeline_order(const FrameFile& file, int64_t pipeline);

}  // namespace fp
