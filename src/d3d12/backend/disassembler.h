// Disassembles a shader with the system's d3dcompiler or dxcompiler. Linux may have only the
// latter.
#pragma once

#include "model/sealing.h"

namespace fp {

Disassembly disassemble_shader(ByteView shader);

bool is_dxil(ByteView shader);

// `create_instance` is the library's DxcCreateInstance.
Disassembly disassemble_dxil(void* create_instance, ByteView shader);

}  // namespace fp
