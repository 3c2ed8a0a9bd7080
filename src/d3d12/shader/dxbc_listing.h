// Disassembles a program of shader model 4.0 to 5.1.
#pragma once

#include "d3d12/shader/dxbc_program.h"
#include "ir/module.h"

namespace fp::dxbc {

// As "r0" or "cb0[r1.x + 2]", with no components.
std::string register_text(const Instruction& instruction, const Operand& operand);

ir::Listing list_program(const Program& program);

}  // namespace fp::dxbc
