// Disassembles shaders with the system's d3dcompiler and dxcompiler. Linux reaches them through
// Wine, unless it has a dxcompiler of its own.
#pragma once

#include <filesystem>

#include "seal/disassembly.h"

namespace fp {

// Gives one result for each shader, and never throws an Error.
std::vector<Disassembly> disassemble_shaders(std::span<const ByteView> shaders);

// Empty if the file cannot be read.
std::string whole_file_text(const std::filesystem::path& path);

// It does not wait for the disk, since there may be thousands of shaders.
void write_unflushed(const std::filesystem::path& path, ByteView bytes);

}  // namespace fp
