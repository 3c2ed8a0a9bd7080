// Says why a run made no capture.
#pragma once

#include <optional>
#include <string>

#include "format/capture_settings.h"
#include "format/standin_files.h"

namespace fp {

struct RunOutcome {
  std::string program;
  int exit_code = 0;
  bool interrupted = false;
  std::optional<Progress> progress;  // Empty if no stand-in was called.
};

std::string why_no_capture(const RunOutcome& outcome, const CaptureSettings& settings);

}  // namespace fp
