// Which instructions can run after which, in a program of shader model 4.0 to 5.1.
#pragma once

#include "d3d12/shader/dxbc_instructions.h"

namespace fp::dxbc {

// For each instruction, the indices of those that can run next. Entries past the last instruction
// are the end, and two junctions: any call may reach any subroutine, and any subroutine may return
// after any call. Throws an Error if the branches and loops do not nest.
std::vector<std::vector<size_t>> successors(const std::vector<Instruction>& instructions);

}  // namespace fp::dxbc
