// Reads a shader of model 6.0 or later.
#pragma once

#include "d3d12/shader/container.h"
#include "d3d12/shader/shader_info.h"

namespace fp {

// `program` is the container's DXIL part. Throws an Error for bad input.
ShaderInfo read_dxil_shader(const Container& container, ByteView program);

// What follows the header of a DXIL or STAT part. Throws an Error for bad input.
ByteView bitcode_of(ByteView program);

}  // namespace fp
