#include <windows.h>

#include "base/text.h"
#include "format/setting_values.h"
#include "launch/this_process.h"

namespace fp {
namespace {

constexpr DWORD kLongestPath = 32768;

}  // namespace

namespace fs = std::filesystem;

Environment environment() {
  Environment all;
  wchar_t* const block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; *entry; entry += wcslen(entry) + 1) {
    const std::string line = to_utf8(reinterpret_cast<const char16_t*>(entry));
    // The names of the drives' current folders start with an equals sign.
    const size_t equals = line.find('=', 1);
    if (equals != line.npos)
      all.emplace(upper_case(line.substr(0, equals)), line.substr(equals + 1));
  }
  FreeEnvironmentStringsW(block);
  return all;
}

std::string variable(const std::string& name) { return environment()[upper_case(name)]; }

fs::path own_executable() {
  std::wstring name(kLongestPath, 0);
  name.resize(GetModuleFileNameW(nullptr, name.data(), kLongestPath));
  return name;
}

std::optional<fs::path> find_on_path(const std::string& name) {
  std::wstring found(kLongestPath, 0);
  found.resize(
      SearchPathW(nullptr, fs::path(name).c_str(), L".exe", kLongestPath, found.data(), nullptr));
  return found.empty() ? std::nullopt : std::optional<fs::path>(found);
}

fs::path state_folder() { return fs::path(variable("LOCALAPPDATA")) / "frameproof"; }

}  // namespace fp
