#include "format/standin_files.h"

#include "format/setting_values.h"

namespace fp {

namespace fs = std::filesystem;

std::optional<fs::path> find_ignoring_case(const fs::path& folder, std::string_view name) {
  std::optional<fs::path> found;
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
    const std::string entry_name = entry.filename().string();
    if (entry_name == name) return entry;
    if (lower_case(entry_name) == lower_case(name)) found = entry;
  }
  return found;
}

}  // namespace fp
