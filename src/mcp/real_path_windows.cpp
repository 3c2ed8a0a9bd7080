#include "mcp/real_path.h"

#include <windows.h>

namespace fp {

// mingw-w64's canonical() follows neither links nor junctions.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
  constexpr DWORD kLongestPath = 32768;
  HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                            nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return std::nullopt;
  std::wstring real(kLongestPath, L'\0');
  const DWORD length = GetFinalPathNameByHandleW(file, real.data(), kLongestPath, VOLUME_NAME_DOS);
  CloseHandle(file);
  if (length == 0 || length >= kLongestPath) return std::nullopt;
  real.resize(length);
  constexpr std::wstring_view kOnShare = LR"(\\?\UNC\)", kOnDrive = LR"(\\?\)";
  return real.starts_with(kOnShare) ? LR"(\\)" + real.substr(kOnShare.size())
                                    : real.substr(kOnDrive.size());
}

}  // namespace fp
