#include "mcp/real_path.h"

namespace fp {

std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? std::nullopt : std::optional(std::move(real));
}

}  // namespace fp
