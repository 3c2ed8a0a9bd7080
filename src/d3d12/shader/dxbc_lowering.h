// Turns a program of shader model 4.0 to 5.1 into the IR. All of it throws an Error for bad input.
#pragma once

#include "d3d12/shader/dxbc_registers.h"

namespace fp::dxbc {

void lower_program(const Program& program, const Container& container, const Aliases& aliases,
                   ir::Builder& builder);

// Each gives false for an instruction that is not of its sort.
bool lower_arithmetic(const Instruction& instruction, Registers& registers, ir::Builder& builder);
bool lower_access(const Instruction& instruction, Registers& registers, ir::Builder& builder);

}  // namespace fp::dxbc
