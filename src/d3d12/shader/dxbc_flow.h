// Tells what each instruction of shader model 4.0 to 5.1 writes, and from what.
#pragma once

#include <map>

#include "d3d12/shader/dxbc_instructions.h"
#include "d3d12/shader/order_flow.h"

namespace fp::dxbc {

// `bindings` has the place of each UAV among the shader's bindings. Throws an Error for bad input.
OrderFlow flow_of(const Program& program, Stage stage, const std::map<uint32_t, size_t>& bindings);

}  // namespace fp::dxbc
