// Which root arguments and table slots a pipeline's shaders can reach.
#pragma once

#include "d3d12/timeline/objects.h"

namespace fp {

// How sure it is that a shader touches what a slot holds.
enum class Certainty : uint8_t {
  Declared,  // It declares that very slot.
  Indexed,   // The slot is one of an array.
  Inferred,  // The array has no bound, or the shader could not be read.
};

struct Reach {
  uint32_t parameter = 0;
  bool in_table = false;
  D3D12_DESCRIPTOR_RANGE_TYPE type{};
  uint32_t offset = 0;  // From the table's start.
  uint32_t count = 1;   // Or kUnbounded.
  bool written = false;
  bool counted = false;
  Certainty certainty{};
  const PipelineShader* shader = nullptr;
  uint32_t space = 0;
  uint32_t first_register = 0;
  bool atomic = false;
};

std::vector<Reach> reach_of(const PipelineInfo& pipeline, const RootSignature& signature);

}  // namespace fp
