#include "base/files.h"

#include <array>
#include <fstream>

#include "base/error.h"

namespace fp {

std::string read_file(const std::filesystem::path& path, size_t limit) {
  std::error_code ignored;
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path, ignored)) {
    bad_input("{} {}", path.string(),
              std::filesystem::exists(path, ignored) ? "is not a readable file" : "does not exist");
  }
  const auto allow = [&](uint64_t size) {
    if (size > limit) bad_input("{} is larger than {} MiB", path.string(), limit / kMiB);
  };
  // A pipe has no size.
  if (std::filesystem::is_regular_file(path, ignored)) allow(std::filesystem::file_size(path));
  std::string bytes;
  for (std::array<char, 4096> block; file.read(block.data(), block.size()).gcount() > 0;)
    allow(bytes.append(block.data(), file.gcount()).size());
  return bytes;
}

void write_unflushed(const std::filesystem::path& path, ByteView bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  if (!file.flush())
    bad_input("{} cannot be written; check its folder, and the space there", path.string());
}

}  // namespace fp
