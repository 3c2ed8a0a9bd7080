// Disassembles a DXIL module, and reads the source that its compiler embedded.
#pragma once

#include "d3d12/shader/dxil_program.h"
#include "ir/module.h"

namespace fp::dxil {

// These throw an Error for bad input.

// A result is named by its instruction's number. `module` has the declarations.
ir::Listing list_program(const Program& program, const ir::Module& module);

// Fills in the files, and each instruction's line.
void add_source(const Program& program, ir::Listing& listing);

// The part of a variable of the source that holds a scalar, as "light.colour.x". `first_bit`
// counts from the start of what `expression` picks.
ir::Label source_label(const Program& program, Node variable, Node expression, uint64_t first_bit);

// Without what the compiler adds to a name.
std::string plain_name(std::string_view symbol);

}  // namespace fp::dxil
