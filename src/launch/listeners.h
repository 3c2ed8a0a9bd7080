// The list, kept for each user, of the places where `frameproof trigger` may be heard.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "launch/lock_file.h"

namespace fp {

struct Listener {
  std::filesystem::path program_folder;
  std::filesystem::path spool_folder;
  bool running = false;  // A `capture` or `run`. An installation's program may not be running.
};

// Lists a run for as long as it exists.
class ListedRun {
 public:
  ListedRun(const std::filesystem::path& program_folder, const std::filesystem::path& spool_folder);
  ~ListedRun();

 private:
  std::filesystem::path entry_;
  std::unique_ptr<LockFile> lock_;
};

// It stays listed until the folder no longer holds an installation.
void list_installation(const std::filesystem::path& folder);

// Where the program in an installed folder writes spools and its log.
std::filesystem::path spool_folder_of_installation(const std::filesystem::path& folder);

// Drops the entries that no longer hold.
std::vector<Listener> listeners();

}  // namespace fp
