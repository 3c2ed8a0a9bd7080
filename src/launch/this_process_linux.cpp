#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "launch/this_process.h"

namespace fp {

namespace fs = std::filesystem;

Environment environment() {
  Environment all;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view line = *entry;
    const size_t equals = line.find('=');
    if (equals != line.npos) all.emplace(line.substr(0, equals), line.substr(equals + 1));
  }
  return all;
}

std::string variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value ? value : "";
}

fs::path own_executable() { return fs::read_symlink("/proc/self/exe"); }

std::optional<fs::path> find_on_path(const std::string& name) {
  const auto runs = [](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  if (name.contains('/')) return runs(name) ? std::optional<fs::path>(name) : std::nullopt;
  std::istringstream folders(variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (runs(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

fs::path state_folder() {
  const fs::path state = variable("XDG_STATE_HOME");
  return (state.empty() ? fs::path(variable("HOME") + "/.local/state") : state) / "frameproof";
}

}  // namespace fp
