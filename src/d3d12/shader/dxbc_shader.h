// Reads a shader of model 4.0 to 5.1.
#pragma once

#include "d3d12/shader/shader_info.h"

namespace fp {

// `part` is the container's SHDR or SHEX. Throws an Error for bad input.
ShaderInfo read_dxbc_shader(ByteView part);

}  // namespace fp
