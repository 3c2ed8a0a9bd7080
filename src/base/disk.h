// Keeps files from being lost: to a crash of the whole machine, or by being written over.
#pragma once

#include <filesystem>
#include <system_error>

namespace fp {

// Neither needs to exist.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

// The file may be open for writing.
std::error_code flush_to_disk(const std::filesystem::path& path);

// Flushes `from`, then renames it over `to` in one step.
std::error_code flush_and_rename(const std::filesystem::path& from,
                                 const std::filesystem::path& to);

}  // namespace fp
