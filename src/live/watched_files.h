// Tells when files have changed. It goes by their bytes, since two saves can have one time.
#pragma once

#include <filesystem>
#include <map>

#include "base/hash.h"

namespace fp::live {

class WatchedFiles {
 public:
  // As read_file(). The file is watched from now on, even if it cannot be read.
  std::string read(const std::filesystem::path& path, size_t limit);
  // For one that is about to be read in another way.
  void add(const std::filesystem::path& path, size_t limit);
  // True once one differs from what was read, and all are as the last look found them. So a file
  // that is still being written does not count.
  bool look();

 private:
  struct File {
    size_t limit = 0;
    std::optional<Hash> read;  // These two are empty where it could not be read.
    std::optional<Hash> seen;
  };
  std::map<std::filesystem::path, File> files_;
};

}  // namespace fp::live
