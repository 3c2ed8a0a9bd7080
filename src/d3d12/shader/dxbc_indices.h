// Follows the index of a UAV in an array back to the constants that it comes from, in model 5.1.
#pragma once

#include <map>

#include "d3d12/shader/dxbc_instructions.h"
#include "d3d12/shader/shader_info.h"

namespace fp::dxbc {

// By the id of each range of UAVs that is changed. `constant_spaces` is by the id of each range of
// constant buffers. Throws an Error for bad input.
std::map<uint32_t, UniformIndices> changed_indices(
    const Program& program, const std::map<uint32_t, uint32_t>& constant_spaces);

}  // namespace fp::dxbc
