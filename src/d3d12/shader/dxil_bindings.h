// The bindings that a DXIL container lists for the runtime.
#pragma once

#include "d3d12/shader/container.h"
#include "d3d12/shader/shader_info.h"

namespace fp {

// Every UAV counts as written. Throws an Error for bad input.
std::vector<ShaderBinding> listed_bindings(const Container& container);

}  // namespace fp
