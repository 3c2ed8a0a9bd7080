#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/lock_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

class HeldFile : public LockFile {
 public:
  HeldFile(fs::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  ~HeldFile() override {
    unlink(path_.c_str());
    close(descriptor_);
  }

 private:
  fs::path path_;
  int descriptor_;
};

// The last holder may have removed the file between our opening and our locking it.
bool still_named(int descriptor, const fs::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

std::unique_ptr<LockFile> LockFile::try_take(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) throw fs::filesystem_error("lock", path, {errno, std::system_category()});
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && still_named(descriptor, path)) {
    return std::make_unique<HeldFile>(path, descriptor);
  }
  close(descriptor);
  return nullptr;
}

}  // namespace fp
