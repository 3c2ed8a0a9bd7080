// Compiles HLSL with the system's compiler, where there is one.
#pragma once

#include <filesystem>
#include <string>

#include "base/hash.h"
#include "d3d12/shader/shader_info.h"

namespace fp::edit {

bool can_compile_hlsl();

// For shader model 5.1. It may include frameproof.hlsli, and files by paths from the including
// file. Throws an Error for bad input, with the compiler's messages.
Bytes compile_hlsl(const std::filesystem::path& file, const std::string& entry, Stage stage);

}  // namespace fp::edit
