// The log of the tool's work inside a program, where it has no console of its own.
#pragma once

#include <filesystem>
#include <string_view>

namespace fp {

// Lines are dropped until this is called. The file is appended to.
void open_log(const std::filesystem::path& path);

// Safe on any thread, and on disk when it returns.
void log_line(std::string_view line) noexcept;

}  // namespace fp
