// The files through which the command line and the stand-in DLLs work together.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "base/hash.h"

namespace fp {

// ---- In the program's folder ----

// Exists while the stand-ins are there. They ignore a program that the tool did not start, unless
// it holds kInstalledFile.
constexpr std::string_view kBookkeepingFolder = ".frameproof";
constexpr std::string_view kInstalledFile = "installed";
// Added to the name of a DLL that a stand-in took the place of, and chains to. It has no dot,
// since a mod such as ReShade learns which DLL it stands for from what precedes the last.
constexpr std::string_view kChainedSuffix = "-before-frameproof";
// The spool folder of an installation, unless the settings name another.
constexpr std::string_view kDefaultSpoolFolder = "frameproof-captures";

// ---- In the spool folder ----

// Set by `capture` and `run`. It names the spool folder, and says that the environment holds every
// setting.
constexpr const char* kSpoolFolderVariable = "FRAMEPROOF_SPOOLS";
constexpr std::string_view kLogFile = "frameproof.log";
// The stand-in deletes it, and starts a capture.
constexpr std::string_view kTriggerFile = "trigger";
// Of the file in which each process that `capture` or `run` started keeps its StandinProgress.
constexpr std::string_view kProgressExtension = ".progress";

// Of the file in which each process lists the compute shaders that it saw dispatched, for --before.
constexpr std::string_view kShadersExtension = ".shaders";

// Mapped into the program's memory, so that it is true however the program ends.
struct StandinProgress {
  uint64_t devices = 0;
  uint64_t presents = 0;
  int64_t last_failure = 0;  // The error of the last device that could not be made.
};

// Windows programs find a file whatever its case. An exact match comes first.
std::optional<std::filesystem::path> find_ignoring_case(const std::filesystem::path& folder,
                                                        std::string_view name);

}  // namespace fp
