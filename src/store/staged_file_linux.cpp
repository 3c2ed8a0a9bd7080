#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "store/staged_file.h"

namespace fp {
namespace {

std::error_code flush(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {errno, std::generic_category()};
  const int error = fsync(file) == 0 ? 0 : errno;
  close(file);
  return {error, std::generic_category()};
}

}  // namespace

std::error_code flush_and_rename(const std::filesystem::path& from,
                                 const std::filesystem::path& to) {
  std::error_code error = flush(from);
  if (!error) std::filesystem::rename(from, to, error);
  // The file is in place by now, and some file systems cannot flush a folder.
  if (!error) flush(to.parent_path());
  return error;
}

}  // namespace fp
