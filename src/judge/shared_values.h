// Finds the values of a shader that can reach another thread of its quad or its group.
#pragma once

#include "ir/module.h"

namespace fp::judge {

// By value.
std::vector<bool> shared_values(const ir::Module& module);

}  // namespace fp::judge
