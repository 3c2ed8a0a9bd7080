#include <windows.h>

#include "base/disk.h"

namespace fp {
namespace {

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

}  // namespace

std::error_code flush_to_disk(const std::filesystem::path& path) {
  HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                            nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return last_error();
  const std::error_code error = FlushFileBuffers(file) ? std::error_code() : last_error();
  CloseHandle(file);
  return error;
}

std::error_code flush_and_rename(const std::filesystem::path& from,
                                 const std::filesystem::path& to) {
  if (const std::error_code error = flush_to_disk(from)) return error;
  return MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)
             ? std::error_code()
             : last_error();
}

}  // namespace fp
