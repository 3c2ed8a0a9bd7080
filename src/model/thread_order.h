// What the order of threads can reach in a pipeline, over all of its stages.
// Registers, or a whole heap, through which a shader can change what is bound.
#pragma once

#include "base/hash.h"

namespace fp {

struct ShaderOutput {
  std::string_view stage;
  bool whole_heap = false;
  uint32_t space = 0;
  uint32_t first = 0;
  uint32_t count = 1;
  uint32_t stride = 0;
  bool written = false;
  bool counted = false;
  // What the order reaches, and how much the shader stores in one piece.
  bool contents_reached = false;
  bool counter_reached = false;
  uint32_t stored_bytes = 0;
};

struct PipelineOrder {
  std::vector<ShaderOutput> outputs;
  uint8_t targets = 0;    // A bit for each slot.
  bool coverage = false;  // Which samples are drawn, and so depth and stencil.
  bool vertices = false;  // What goes to stream output.
};

}  // namespace fp
