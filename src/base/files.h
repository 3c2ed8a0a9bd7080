// Reads and writes small files whole. Each throws an Error for bad input that names the file.
#pragma once

#include <filesystem>

#include "base/hash.h"

namespace fp {

std::string read_file(const std::filesystem::path& path, size_t limit = SIZE_MAX);
// It does not wait for the disk, as write_whole_file() does.
void write_unflushed(const std::filesystem::path& path, ByteView bytes);

inline ByteView bytes_of_text(std::string_view text) {
  return view_bytes(text.data(), text.size());
}

}  // namespace fp
