// Disassembles DXIL with Microsoft's dxcompiler, which the user supplies.
#pragma once

#include "model/sealing.h"

namespace fp {

bool is_dxil(ByteView shader);

// `create_instance` is the library's DxcCreateInstance.
Disassembly disassemble_dxil(void* create_instance, ByteView shader);

}  // namespace fp
