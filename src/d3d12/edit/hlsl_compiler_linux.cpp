#include "base/error.h"
#include "d3d12/edit/hlsl_compiler.h"

namespace fp::edit {

bool can_compile_hlsl() { return false; }

Bytes compile_hlsl(const std::filesystem::path& file, const std::string&, Stage) {
  bad_input(
      "{} is not bytecode, and a replay on a Linux runtime has no HLSL compiler; compile it with "
      "dxc, fxc or vkd3d-compiler, and name the result",
      file.string());
}

}  // namespace fp::edit
