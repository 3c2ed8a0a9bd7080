// Lays out the variables by which a stage takes and hands on its values.
#pragma once

#include "vulkan/shader/declarations.h"

namespace fp::vk::spirv {

// One scalar of an input or an output.
struct Slot {
  const Type* type = nullptr;
  std::optional<spv::BuiltIn> built_in;
  uint32_t place = 0;  // Within the built-in, or else four for each location plus the component.
  bool is_flat = false;
  bool is_linear = false;
  bool at_centroid = false;
  bool at_sample = false;
  bool of_patch = false;
  uint32_t stream = 0;
};

struct Port {
  bool is_output = false;
  bool is_arrayed = false;  // Its outermost array counts vertices, and has no slots of its own.
  uint32_t blend_index = 0;
  std::vector<Slot> slots;
};

// Empty for a variable of another sort. Throws an Error for bad input.
std::optional<Port> port_of(const Instruction& variable, const Declarations& declared);

}  // namespace fp::vk::spirv
