// Puts a file's bytes where they outlast a crash of the whole machine.
#pragma once

#include <filesystem>
#include <system_error>

namespace fp {

// The file may be open for writing.
std::error_code flush_to_disk(const std::filesystem::path& path);

// Flushes `from`, then renames it over `to` in one step.
std::error_code flush_and_rename(const std::filesystem::path& from,
                                 const std::filesystem::path& to);

}  // namespace fp
