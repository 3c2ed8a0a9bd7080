#include "launch/twin.h"

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "format/setting_values.h"
#include "launch/this_process.h"

namespace fp {

namespace fs = std::filesystem;

fs::path installed_libraries() {
  return own_executable().parent_path().parent_path() / "lib" / "frameproof";
}

fs::path linux_library(std::string_view name) {
  fs::path library = own_executable().parent_path() / name;
  if (!fs::exists(library)) library = installed_libraries() / name;
  if (!fs::exists(library)) {
    runtime_failed("{} is missing; install Frameproof again, or build it with `./dev build linux`",
                   library.string());
  }
  return library;
}

fs::path windows_half_file(std::string_view name) {
  std::error_code ignored;
  if (const std::string chosen = variable("FRAMEPROOF_WINDOWS_DIR"); !chosen.empty()) {
    if (fs::exists(fs::path(chosen) / name, ignored)) return fs::absolute(chosen) / name;
    bad_input("FRAMEPROOF_WINDOWS_DIR names {}, which has no {}; correct or unset it", chosen,
              name);
  }
  const fs::path own = own_executable().parent_path();
  for (const fs::path& folder : {own, installed_libraries() / "windows",
                                 own.parent_path().parent_path() / "windows" / "bin"}) {
    if (fs::exists(folder / name, ignored)) return folder / name;
  }
  runtime_failed(
      "{} is missing from {}; install Frameproof again, build it with `./dev build windows`, or "
      "name the folder that holds it in FRAMEPROOF_WINDOWS_DIR",
      name, own.string());
}

fs::path sample_file(std::string_view name) {
  const fs::path own = own_executable().parent_path();
  std::error_code ignored;
  for (const fs::path& folder : {own / "sample", own.parent_path() / "share/frameproof/sample"}) {
    if (fs::exists(folder / name, ignored)) return folder / name;
  }
  return windows_half_file(name);
}

fs::path standins_folder() {
  windows_half_file("standins/dxgi.dll");
  return windows_half_file("standins/d3d12.dll").parent_path();
}

std::string windows_path(const fs::path& path) {
  std::string name = fs::absolute(path).string();
  if (const size_t at = name.find_first_of("\\*?\"<>|"); kThroughWine && at != name.npos) {
    bad_input("{} holds the character {}, which Wine cannot use in a path; choose another", name,
              name[at]);
  }
  std::ranges::replace(name, '/', '\\');
  return kThroughWine ? "Z:" + name : name;
}

std::vector<std::string> windows_command(std::vector<std::string> program) {
  if (kThroughWine) {
    const std::string wine = variable("WINE");
    program.insert(program.begin(), wine.empty() ? "wine" : wine);
    if (!find_on_path(program.front())) {
      runtime_failed("Wine was not found as '{}'; install Wine 10 or later, or name it in WINE",
                     program.front());
    }
  }
  return program;
}

std::string with_dll_overrides(std::string_view existing) {
  // Wine takes the last entry for a DLL.
  const bool needs_separator = !existing.empty() && !existing.ends_with(';');
  return text("{}{}d3d12,d3d12core,dxgi=n,b", existing, needs_separator ? ";" : "");
}

bool prefers_native(std::string_view overrides, std::string_view dll) {
  bool native = false;
  std::string plain = lower_case(overrides);
  std::erase(plain, ' ');
  std::istringstream entries(plain);
  for (std::string entry; std::getline(entries, entry, ';');) {
    const size_t equals = std::min(entry.find('='), entry.size());
    for (std::string name : split_list(entry.substr(0, equals))) {
      if (name.starts_with('*')) name.erase(0, 1);
      if (name == dll || name == text("{}.dll", dll)) native = entry.substr(equals, 2) == "=n";
    }
  }
  return native;
}

Environment twin_environment() {
  Environment added{{"WINEDLLOVERRIDES", with_dll_overrides(variable("WINEDLLOVERRIDES"))}};
  if (variable("WINEDEBUG").empty()) added["WINEDEBUG"] = "-all";
  return added;
}

}  // namespace fp
