// Arithmetic over all lanes of a row.
#pragma once

#include "cpu/lanes.h"
#include "ir/module.h"

namespace fp::cpu {

// The result overlaps no operand.
using Kernel = void (*)(Row* result, const Row* first, const Row* second, const Row* third);

// Null for an operation that is not arithmetic.
Kernel kernel_for(const ir::Module& module, const ir::Op& op);

void copy_lanes(Row* to, const Row* from, Mask lanes, ir::Width width);

// The lanes whose word is not 0.
Mask lanes_set_in(const Row& row);

}  // namespace fp::cpu
