#include "launch/handle_windows.h"
#include "launch/lock_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

class HeldFile : public LockFile {
 public:
  explicit HeldFile(Handle file) : file_(std::move(file)) {}

 private:
  Handle file_;
};

}  // namespace

std::unique_ptr<LockFile> LockFile::try_take(const fs::path& path) {
  // A file that its last holder is just deleting denies access for a moment.
  constexpr int kTries = 10;
  DWORD error = ERROR_ACCESS_DENIED;
  for (int i = 0; i < kTries && error == ERROR_ACCESS_DENIED; ++i) {
    Sleep(i);
    Handle file = file_handle(CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                          FILE_FLAG_DELETE_ON_CLOSE, nullptr));
    if (file) return std::make_unique<HeldFile>(std::move(file));
    error = GetLastError();
  }
  if (error == ERROR_SHARING_VIOLATION) return nullptr;
  throw fs::filesystem_error("lock", path, {static_cast<int>(error), std::system_category()});
}

}  // namespace fp
