// Keeps the stand-ins in a program's folder for as long as anyone needs them: until `uninstall`, or
// for the length of a run. Any number of processes may do either at once.
#pragma once

#include <filesystem>
#include <memory>

#include "base/error.h"
#include "launch/lock_file.h"

namespace fp {

// What all here throw where the system does not let them write.
struct UnchangeableFolder : Error {
  explicit UnchangeableFolder(const std::string& message) : Error(ExitCode::BadInput, message) {}
};

// `standins` is the folder that holds our DLLs.
void install(const std::filesystem::path& folder, const std::filesystem::path& standins);

// Also clears up after a run that was killed. False if the folder held nothing of ours.
bool uninstall(const std::filesystem::path& folder);

bool is_installed(const std::filesystem::path& folder);

// The last one to leave a folder puts it back as it was.
class TemporaryInstallation {
 public:
  TemporaryInstallation(std::filesystem::path folder, const std::filesystem::path& standins);
  TemporaryInstallation(TemporaryInstallation&&) = default;
  ~TemporaryInstallation();

  // As the destructor does, but throws an Error if the folder cannot be put back.
  void leave();

 private:
  std::filesystem::path folder_;
  std::unique_ptr<LockFile> presence_;
};

}  // namespace fp
