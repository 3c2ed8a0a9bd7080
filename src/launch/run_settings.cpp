#include "launch/run_settings.h"

#include <array>

#include "base/error.h"
#include "base/free_memory.h"
#include "format/setting_values.h"
#include "format/standin_files.h"
#include "launch/executable.h"
#include "launch/native_program.h"
#include "launch/standin_swap.h"
#include "launch/twin.h"
#include "launch/vulkan_layer.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

fs::path runtime_folder(const Setting& setting) {
  fs::path folder = fs::absolute(setting.values[0]);
  if (lower_case(folder.filename().string()) == "d3d12.dll") folder = folder.parent_path();
  const std::optional<fs::path> dll = find_ignoring_case(folder, "d3d12.dll");
  if (!dll || executable_kind(*dll) != ExecutableKind::X64) {
    bad_input("{} must name a folder that holds a 64-bit d3d12.dll, and {} holds none",
              setting.source, folder.string());
  }
  if (is_standin(*dll)) {
    bad_input("{} names {}, whose d3d12.dll is Frameproof's own; name a runtime's folder",
              setting.source, folder.string());
  }
  return fs::canonical(folder);
}

}  // namespace

Settings gather_settings(const Settings& flags, const fs::path& program_folder,
                         const Program& program) {
  const std::array layers = {settings_in_folder(program_folder),
                             settings_in_environment(environment()), flags};
  Settings merged = merge_settings(layers);
  if (resolve_settings(merged).frame != 0 && program.native && !program.vulkan) {
    bad_input(
        "a Linux program on vkd3d-proton presents no frames to count; use --whole-run, or "
        "frameproof.h");
  }
  for (Setting& setting : merged) {
    if (nearest_setting_key(setting.key).key->type != SettingKey::Type::Path) continue;
    const bool names_file = setting.key == "rules" || setting.key == "profile";
    std::string& path = setting.values[0];
    if (path.empty())
      bad_input("{} is empty; name a {}", setting.source, names_file ? "file" : "folder");
    path = with_home(setting.source, path);
    if (setting.key == "runtime" && lower_case(setting.values[0]) == "cpu")
      bad_input("{} cannot be cpu, which only replays; a program needs a runtime with a driver",
                setting.source);
    path = (setting.key != "runtime" ? fs::absolute(path)
            : program.vulkan         ? driver_manifest(setting.source, path)
            : program.native         ? native_runtime(setting)
                                     : runtime_folder(setting))
               .string();
  }
  return merged;
}

void share_with_container(std::vector<std::string> folders, Environment& added) {
  constexpr const char* kShared = "PRESSURE_VESSEL_FILESYSTEMS_RW";
  folders.push_back(fs::path(added[setting_variable("rules")]).parent_path().string());
  folders.push_back(variable(kShared));
  std::erase(folders, "");
  added[kShared] = joined(folders, ":");
}

Environment standin_environment(const Settings& settings, const fs::path& spool_folder) {
  Environment added = settings_as_environment(settings);
  std::string& runtime = added[setting_variable("runtime")];
  if (kThroughWine) {
    share_with_container({spool_folder.string(), runtime}, added);
    added[kLinuxProcessVariable] = windows_path(fs::canonical("/proc/self"));
  }
  for (std::string* path : {&runtime, &added[setting_variable("rules")]}) {
    if (!path->empty()) *path = windows_path(*path);
  }
  added[kSpoolFolderVariable] = windows_path(spool_folder);
  added["WINEDLLOVERRIDES"] = with_dll_overrides(variable("WINEDLLOVERRIDES"));
  return added;
}

}  // namespace fp
