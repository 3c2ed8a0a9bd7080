#include "d3d12/backend/disassembler.h"

#include <dlfcn.h>

namespace fp {

Disassembly disassemble_shader(ByteView shader) {
  if (!is_dxil(shader)) return {.needs_windows = true};
  static void* const library = dlopen("libdxcompiler.so", RTLD_NOW);
  if (void* const create = library ? dlsym(library, "DxcCreateInstance") : nullptr)
    return disassemble_dxil(create, shader);
  return {.error = "there is no libdxcompiler.so, and under Wine: ", .needs_windows = true};
}

}  // namespace fp
