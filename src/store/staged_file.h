// A file that is written under another name, and takes its own only once it is whole.
#pragma once

#include <filesystem>

#include "base/bytes.h"

namespace fp {

class StagedFile {
 public:
  // Makes an empty file beside `path`. Throws an Error that names the cause if it cannot, or if
  // what is at `path` must not be replaced.
  explicit StagedFile(const std::filesystem::path& path);
  StagedFile(const StagedFile&) = delete;
  ~StagedFile();  // Removes the file unless it was committed.

  const std::filesystem::path& temporary() const { return temporary_; }

  // The file must be closed.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path destination_;  // Where `path_` leads, if it is a link.
  std::filesystem::path temporary_;
};

// Removes the temporary files that killed processes left in the folder, once they are a day old.
void remove_abandoned_files(const std::filesystem::path& folder);

void write_whole_file(const std::filesystem::path& path, ByteView bytes);

}  // namespace fp
