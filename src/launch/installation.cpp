#include "launch/installation.h"

#include <chrono>
#include <fstream>
#include <thread>

#include "base/error.h"
#include "format/standin_files.h"
#include "launch/standin_swap.h"

namespace fp {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Each run holds one such file in the bookkeeping folder.
constexpr std::string_view kPresencePrefix = "run-";

std::unique_ptr<LockFile> wait_for_turn(const fs::path& folder) {
  const fs::path path = folder / ".frameproof-lock";
  for (const auto deadline = std::chrono::steady_clock::now() + 60s;
       std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(10ms)) {
    if (auto lock = LockFile::try_take(path)) return lock;
  }
  runtime_failed("another frameproof has held {} for a minute; end it and try again",
                 path.string());
}

template <class Change>
auto change_folder(const fs::path& folder, const Change& change) {
  try {
    const auto turn = wait_for_turn(folder);
    return change();
  } catch (const fs::filesystem_error& error) {
    throw UnchangeableFolder(text(
        "the folder {} cannot be changed: {}; Frameproof's DLLs go beside the program, so close "
        "programs that run from there, and make the folder writable or use a copy of it",
        folder.string(), error.code().message()));
  }
}

bool has_runs(const fs::path& folder) {
  std::error_code absent;
  for (const fs::path& entry : fs::directory_iterator(folder / kBookkeepingFolder, absent)) {
    if (entry.filename().string().starts_with(kPresencePrefix) && !LockFile::try_take(entry)) {
      return true;
    }
  }
  return false;
}

bool restore_if_unused(const fs::path& folder) {
  if (is_installed(folder) || has_runs(folder)) return false;
  const bool swapped = swap_out(folder);
  return fs::remove_all(folder / kBookkeepingFolder) > 0 || swapped;
}

void put_standins(const fs::path& folder, const fs::path& standins) {
  if (find_ignoring_case(folder, "kernel32.dll")) {
    bad_input("{} is a system folder; Frameproof goes only in a program's own", folder.string());
  }
  if (fs::equivalent(folder, standins)) {
    bad_input("{} is Frameproof's own folder; name the program's", folder.string());
  }
  try {
    fs::create_directory(folder / kBookkeepingFolder);
    swap_in(folder, standins);
  } catch (const std::exception&) {
    restore_if_unused(folder);
    throw;
  }
}

}  // namespace

void install(const fs::path& folder, const fs::path& standins) {
  change_folder(folder, [&] {
    put_standins(folder, standins);
    if (!std::ofstream(folder / kBookkeepingFolder / kInstalledFile)) {
      throw fs::filesystem_error("install", {errno, std::generic_category()});
    }
  });
}

bool uninstall(const fs::path& folder) {
  return change_folder(folder, [&] {
    if (has_runs(folder)) {
      bad_input("a frameproof capture or run is using {}; let it end first", folder.string());
    }
    fs::remove(folder / kBookkeepingFolder / kInstalledFile);
    const bool restored = restore_if_unused(folder);
    // Captures stay, and their log with them.
    const fs::path spools = folder / kDefaultSpoolFolder;
    std::error_code absent;
    if (std::distance(fs::directory_iterator(spools, absent), {}) == 1 &&
        fs::remove(spools / kLogFile)) {
      fs::remove(spools);
    }
    return restored;
  });
}

bool is_installed(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / kBookkeepingFolder / kInstalledFile, ignored);
}

TemporaryInstallation::TemporaryInstallation(fs::path folder, const fs::path& standins)
    : folder_(std::move(folder)) {
  change_folder(folder_, [&] {
    put_standins(folder_, standins);
    for (int i = 1; !presence_; ++i) {
      presence_ =
          LockFile::try_take(folder_ / kBookkeepingFolder / text("{}{}", kPresencePrefix, i));
    }
  });
}

TemporaryInstallation::~TemporaryInstallation() {
  try {
    leave();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): another error is under way.
  }
}

void TemporaryInstallation::leave() {
  if (!presence_) return;
  presence_.reset();
  change_folder(folder_, [&] { restore_if_unused(folder_); });
}

}  // namespace fp
