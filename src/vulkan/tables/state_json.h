// A draw's state, as the table `draws` has it.
#pragma once

#include "vulkan/interpret/list_state.h"

namespace fp::vk {

// Under Direct3D's name, as TRIANGLELIST, which the readers of meshes know.
std::string topology_name(const DrawState& state);

// It has the values of all that the pipeline leaves to calls.
std::string state_json(const ListState& list, const DrawState& state);

}  // namespace fp::vk
