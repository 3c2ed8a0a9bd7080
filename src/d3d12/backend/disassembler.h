// Disassembles a shader with the system's d3dcompiler or dxcompiler. Linux may have only the
// latter.
#pragma once

#include "model/sealing.h"

namespace fp {

Disassembly disassemble_shader(ByteView shader);

bool is_dxil(ByteView shader);

// Empty if there is no dxcompiler.
std::optional<Disassembly> disassemble_dxil(ByteView shader);

}  // namespace fp
