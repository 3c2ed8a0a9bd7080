// Compiles HLSL: to DXIL with DXC, and to DXBC with the system's compiler where there is one.
#pragma once

#include <filesystem>
#include <functional>

#include "base/hash.h"
#include "d3d12/shader/shader_info.h"

namespace fp::edit {

// What a shader must be compiled as, to stand beside a pipeline's others.
struct Dialect {
  std::string dxil_model;  // As "6_2". Empty for DXBC, of model 5.1.
  bool has_16_bit_types = false;
  auto operator<=>(const Dialect&) const = default;
};

struct HlslSource {
  std::filesystem::path file;  // It may include frameproof.hlsli, and files by paths from here.
  std::string text;
  std::string entry;
  Stage stage{};
  // If set, it is told of each file that is looked for, before that is read.
  std::function<void(const std::filesystem::path&)> includes;
};

// It also ends a file that includes itself.
constexpr size_t kMostIncludes = 1024;

// Whether this build has all the compilers that a worker may have.
bool can_compile_hlsl();

// Each throws an Error for bad input, with the compiler's messages.
Bytes compile_to_dxbc(const HlslSource& source);
Bytes compile_to_dxil(const HlslSource& source, const Dialect& dialect);

// The text of what a source includes.
std::string read_included(const HlslSource& source, const std::filesystem::path& file);

}  // namespace fp::edit
