#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/disk.h"

namespace fp {

std::error_code flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {errno, std::generic_category()};
  const int error = fsync(file) == 0 ? 0 : errno;
  close(file);
  return {error, std::generic_category()};
}

std::error_code flush_and_rename(const std::filesystem::path& from,
                                 const std::filesystem::path& to) {
  std::error_code error = flush_to_disk(from);
  if (!error) std::filesystem::rename(from, to, error);
  // The file is in place by now, and some file systems cannot flush a folder.
  if (!error) flush_to_disk(to.parent_path());
  return error;
}

}  // namespace fp
