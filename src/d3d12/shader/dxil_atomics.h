// Finds whether the order of threads can show in a DXIL program's results.
#pragma once

#include "base/bytes.h"

namespace fp {

// True if the LLVM 3.7 module uses the value of an atomic, or changes a UAV's counter. Throws an
// Error for bad input.
bool dxil_depends_on_order(ByteView bitcode);

}  // namespace fp
