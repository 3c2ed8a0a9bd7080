// Runs a program with the stand-ins beside it, and seals each capture as it is made.
#pragma once

#include <optional>

#include "engine/sealing.h"
#include "format/setting_keys.h"

namespace fp {

struct RunRequest {
  std::vector<std::string> words;  // What followed `--`.
  Settings flags;
  // The first capture replaces this file. The rest, or all if it is absent, get unused names.
  std::optional<std::filesystem::path> output;
};

struct RunResult {
  int program_exit_code = 0;
  std::vector<SealedFile> files;
  // Sealing failed, `output` was kept, a filter matched nothing, or no profile was written. The
  // user was told.
  bool fell_short = false;
  std::string why_no_capture;  // Empty if there was one, or `run` was asked for none.
};

// Whatever can be refused is refused before the program starts.
RunResult run_with_standins(const RunRequest& request);

}  // namespace fp
