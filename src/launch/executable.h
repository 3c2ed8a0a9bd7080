// Tells what kind of program a file holds, without running it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace fp {

enum class ExecutableKind : uint8_t { NotWindows, X64, X86, OtherProcessor };

ExecutableKind executable_kind(const std::filesystem::path& path);

bool is_elf(const std::filesystem::path& file);

// Whether the file holds `word`, in any case, as ASCII or UTF-16. `word` is in lower case.
bool file_mentions(const std::filesystem::path& path, std::string_view word);

}  // namespace fp
