// Reads the names and layouts of resources from the metadata of a DXIL program.
#pragma once

#include "d3d12/shader/reflection_model.h"

namespace fp {

// Empty if they were stripped. Throws an Error for bad input.
std::optional<std::vector<ReflectedBinding>> reflect_dxil(ByteView program);

}  // namespace fp
