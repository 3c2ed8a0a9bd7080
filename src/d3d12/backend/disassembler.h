// Disassembles a shader with the system's d3dcompiler or dxcompiler. Linux may have only the
// latter.
#pragma once

#include "model/sealing.h"

namespace fp {

Disassembly disassemble_shader(ByteView shader);

}  // namespace fp
