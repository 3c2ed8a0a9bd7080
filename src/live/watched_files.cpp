#include "live/watched_files.h"

#include "base/error.h"
#include "base/files.h"

namespace fp::live {
namespace {

std::optional<Hash> hash_of_file(const std::filesystem::path& path, size_t limit) try {
  // Reading a pipe could wait for ever.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
    return std::nullopt;
  return hash_bytes(bytes_of_text(read_file(path, limit)));
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace

std::string WatchedFiles::read(const std::filesystem::path& path, size_t limit) {
  File& file = files_[path] = {.limit = limit};
  if (std::error_code ignored; std::filesystem::is_other(path, ignored))
    bad_input("{} is not a plain file, so it cannot be read again", path.string());
  std::string bytes = read_file(path, limit);
  file.read = file.seen = hash_bytes(bytes_of_text(bytes));
  return bytes;
}

void WatchedFiles::add(const std::filesystem::path& path, size_t limit) {
  if (files_.contains(path)) return;
  const std::optional<Hash> hash = hash_of_file(path, limit);
  files_[path] = {.limit = limit, .read = hash, .seen = hash};
}

bool WatchedFiles::look() {
  bool differs = false;
  bool is_still = true;
  for (auto& [path, file] : files_) {
    const std::optional<Hash> now = hash_of_file(path, file.limit);
    is_still &= std::exchange(file.seen, now) == now;
    differs |= now != file.read;
  }
  return differs && is_still;
}

}  // namespace fp::live
