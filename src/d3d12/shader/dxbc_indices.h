// Follows the indices of a program of shader model 4.0 to 5.1 back to the constants that they come
// from.
#pragma once

#include "d3d12/shader/dxbc_instructions.h"
#include "d3d12/shader/shader_info.h"

namespace fp::dxbc {

// Fills in `changed_at` and `used_at`. Each binding is that of the declaration beside it. Throws an
// Error for bad input.
void find_indices(const Program& program, bool has_ranges,
                  std::span<const Instruction* const> declarations,
                  std::span<ShaderBinding> bindings);

}  // namespace fp::dxbc
