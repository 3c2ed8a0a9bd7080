// Where inputs and outputs lie among the IR's rows, and what the other built-ins are worked out of.
#pragma once

#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {

// Declares one word of a slot in the module, and gives its location. Empty if it has no row.
std::optional<uint32_t> location_for(Lowering& l, const Slot& slot, const Port& port,
                                     uint32_t word = 0);

// Of an input that comes from no vertex. `index` counts its scalars.
Value read_built_in(Lowering& l, spv::BuiltIn which, uint32_t index);

// What is lacking if a slot has no row.
std::string slot_name(const Slot& slot);

}  // namespace fp::vk::spirv
