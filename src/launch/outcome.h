// Says why a run made no capture.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "format/capture_settings.h"
#include "format/standin_files.h"

namespace fp {

struct RunOutcome {
  std::string program;
  int exit_code = 0;
  bool interrupted = false;
  std::optional<StandinProgress> progress;  // Empty if no stand-in was called.
  std::set<std::string> dispatched_shaders;
  bool wrapped = false;  // These two are as in its Program.
  bool vulkan = false;
};

std::string why_no_capture(const RunOutcome& outcome, const CaptureSettings& settings);

// Names the hashes of --before that no dispatch had, and those that were seen. Empty if there is
// none.
std::string unmatched_hashes(const RunOutcome& outcome, const CaptureSettings& settings);

}  // namespace fp
