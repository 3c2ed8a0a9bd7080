// The folder in which one run's stand-ins leave spools, their log and their progress.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "format/standin_files.h"

namespace fp {

// Oldest first. A spool is unfinished while its capture goes on, or if its program ended first.
std::vector<std::filesystem::path> spools_in(const std::filesystem::path& folder,
                                             bool unfinished_too);

class SpoolFolder {
 public:
  // Makes a new one in `parent`.
  explicit SpoolFolder(const std::filesystem::path& parent);
  SpoolFolder(const SpoolFolder&) = delete;
  SpoolFolder& operator=(const SpoolFolder&) = delete;

  // Removes it, unless it holds a spool.
  ~SpoolFolder();

  const std::filesystem::path& path() const { return path_; }

  // Of all the processes that loaded a stand-in; empty if none did.
  std::optional<StandinProgress> progress() const;

  // The compute shaders that were dispatched while snapshots were asked for.
  std::set<std::string> dispatched_shaders() const;

  // At most its last few thousand bytes.
  std::string log() const;

 private:
  std::filesystem::path path_;
};

}  // namespace fp
