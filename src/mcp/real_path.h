// Where a path leads.
#pragma once

#include <filesystem>
#include <optional>

namespace fp {

// With every link followed. Empty if there is nothing there.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path);

}  // namespace fp
