#include "d3d12/backend/disassembler.h"

namespace fp {

Disassembly disassemble_shader(ByteView shader) {
  if (!is_dxil(shader)) return {.needs_windows = true};
  return disassemble_dxil(shader).value_or(Disassembly{
      .error = "there is no libdxcompiler.so, and under Wine: ", .needs_windows = true});
}

}  // namespace fp
