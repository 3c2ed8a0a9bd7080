#include "d3d12/backend/runtime_place.h"

#include "base/error.h"
#include "format/setting_values.h"
#include "format/standin_files.h"
#include "launch/executable.h"
#include "launch/standin_swap.h"
#include "launch/this_process.h"

namespace fp {
namespace {

namespace fs = std::filesystem;
using Kind = RuntimePlace::Kind;

// Where a release of vkd3d-proton, a game, and the Agility SDK's package keep theirs.
constexpr const char* kSubfolders[] = {"", "x64", "D3D12", "build/native/bin/x64"};
constexpr const char* kFileNames[] = {
    "d3d12.dll",     "d3d12core.dll", "libvkd3d-proton-d3d12.so", "libvkd3d-proton-d3d12core.so",
    "libvkd3d.so.1", "libvkd3d.so"};

fs::path runtime_file_in(const fs::path& folder) {
  for (const char* subfolder : kSubfolders) {
    if (!fs::is_directory(folder / subfolder)) continue;
    for (const char* name : kFileNames) {
      if (const auto file = find_ignoring_case(folder / subfolder, name)) return *file;
    }
  }
  bad_input(
      "--runtime names {}, which holds no d3d12.dll, d3d12core.dll, libvkd3d-proton-d3d12.so or "
      "libvkd3d.so.1",
      folder.string());
}

RuntimePlace library(const fs::path& file) {
  if (!kThroughWine) bad_input("{} is a Linux library, which takes the Linux build", file.string());
  return {Kind::Library, file};
}

}  // namespace

RuntimePlace locate_runtime(const std::string& typed) {
  if (typed.empty() || lower_case(typed) == "system") return {};
  if (lower_case(typed) == "warp") return {Kind::Warp};
  if (std::error_code ignored; !fs::exists(typed, ignored)) {
    // The system looks for it among its libraries.
    if (typed.starts_with("lib") && typed.contains(".so") && !typed.contains('/'))
      return library(typed);
    bad_input("--runtime names {}, which does not exist", typed);
  }
  const fs::path file = fs::is_directory(typed) ? runtime_file_in(typed) : fs::path(typed);
  if (fs::is_regular_file(file) && is_elf(file)) return library(fs::absolute(file));
  if (!fs::is_regular_file(file) || executable_kind(file) != ExecutableKind::X64)
    bad_input("{} is neither a 64-bit DLL nor a Linux library, as --runtime needs", file.string());
  if (is_standin(file))
    bad_input("{} is Frameproof's own stand-in; give --runtime a real runtime", file.string());
  return {lower_case(file.filename().string()) == "d3d12core.dll" ? Kind::Core : Kind::Dlls, file};
}

}  // namespace fp
