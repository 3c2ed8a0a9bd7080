#include "base/error.h"
#include "d3d12/rewrite/hlsl_compiler.h"

namespace fp::edit {

bool can_compile_hlsl() { return false; }

Bytes compile_to_dxbc(const HlslSource& source) {
  bad_input(
      "{} is not bytecode, and a Linux runtime has no HLSL compiler for DXBC; compile "
      "it with fxc or vkd3d-compiler, and name the result",
      source.file.string());
}

}  // namespace fp::edit
