// Finds the variables that only hold constants.
#pragma once

#include "ir/module.h"

namespace fp::ir {

// What is never written need not be kept for each thread, and moves to Space::Table.
void find_tables(Module& module);

}  // namespace fp::ir
