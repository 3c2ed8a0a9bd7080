// Reads the names and layouts of resources from a DXBC container.
#pragma once

#include "d3d12/shader/reflection_model.h"

namespace fp {

// Throws an Error for bad input.
std::vector<ReflectedBinding> reflect_dxbc(ByteView rdef);

}  // namespace fp
