// Reads the names and layouts of resources from a DXBC container.
#pragma once

#include "d3d12/shader/reflection_model.h"

namespace fp {

// Throws an Error for bad input.
std::vector<ReflectedBinding> reflect_dxbc(ByteView rdef);

// As declared_constants, from a SHDR or SHEX part.
std::vector<NamedBinding> dxbc_constants(ByteView program);

}  // namespace fp
