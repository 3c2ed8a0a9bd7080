// Finds whether a program of shader model 4.0 to 5.1 uses the value that an atomic returns.
#pragma once

#include "d3d12/shader/dxbc_instructions.h"

namespace fp::dxbc {

// True if some path reads such a value before overwriting it. Compilers also emit atomics whose
// result is ignored. Throws an Error for bad input.
bool reads_atomic_result(const Program& program);

}  // namespace fp::dxbc
