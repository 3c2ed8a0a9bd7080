#include <windows.h>

#include "store/staged_file.h"

namespace fp {
namespace {

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

}  // namespace

std::error_code flush_and_rename(const std::filesystem::path& from,
                                 const std::filesystem::path& to) {
  HANDLE file = CreateFileW(from.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr, OPEN_EXISTING,
                            FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return last_error();
  const std::error_code error = FlushFileBuffers(file) ? std::error_code() : last_error();
  CloseHandle(file);
  if (error) return error;
  return MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)
             ? std::error_code()
             : last_error();
}

}  // namespace fp
