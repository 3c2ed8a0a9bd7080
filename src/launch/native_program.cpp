#include "launch/native_program.h"

#include "base/error.h"
#include "format/standin_files.h"
#include "launch/executable.h"
#include "launch/twin.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRuntime = "libvkd3d-proton-d3d12.so";
constexpr std::string_view kCore = "libvkd3d-proton-d3d12core.so";
constexpr std::string_view kStandin = "libframeproof-d3d12.so";

}  // namespace

bool is_native_program(const fs::path& file) {
  return kThroughWine && is_elf(file) && file_mentions(file, kRuntime);
}

fs::path native_runtime(const Setting& setting) {
  fs::path library = fs::absolute(setting.values[0]);
  if (fs::is_directory(library)) library /= kRuntime;
  if (library.filename() != kRuntime || !is_elf(library)) {
    bad_input("for a Linux program, {} must name {} or its folder", setting.source, kRuntime);
  }
  return library;
}

Environment native_environment(const Settings& settings, const fs::path& spool_folder) {
  Environment added = settings_as_environment(settings);
  added[kSpoolFolderVariable] = spool_folder.string();
  std::vector<fs::path> libraries{linux_library(kStandin)};
  // A library that is loaded already serves every later request for its name.
  if (const fs::path runtime = added[setting_variable("runtime")]; !runtime.empty()) {
    libraries.push_back(runtime);
    if (fs::exists(runtime.parent_path() / kCore))
      libraries.push_back(runtime.parent_path() / kCore);
  }
  std::string& preloaded = added["LD_PRELOAD"];
  for (const fs::path& library : libraries) {
    if (library.string().find_first_of(" :") != std::string::npos) {
      bad_input("{} cannot be preloaded, since its path has a space or a colon", library.string());
    }
    preloaded += library.string() + ":";
  }
  preloaded += variable("LD_PRELOAD");
  return added;
}

}  // namespace fp
