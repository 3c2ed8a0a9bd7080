// A file that one process holds at a time. The system lets go of it if that process dies.
#pragma once

#include <filesystem>
#include <memory>

namespace fp {

class LockFile {
 public:
  // Makes the file if need be. Null if another holds it; throws if it cannot be made.
  static std::unique_ptr<LockFile> try_take(const std::filesystem::path& path);

  // Removes the file.
  virtual ~LockFile() = default;
};

}  // namespace fp
