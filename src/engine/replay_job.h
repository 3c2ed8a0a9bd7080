// Runs a capture as it is or with edits, and may write the result as a capture.
#pragma once

#include "engine/job_site.h"
#include "engine/sealing.h"

namespace fp {

struct Replayed {
  RanOn replayed_on;
  uint64_t gaps = 0;  // Of the capture that was written, or else of the one that ran.
  std::set<std::string> problems;
  EditResults edits;
  std::optional<SealedFile> sealed;

  ExitCode exit_code() const {
    return gaps > 0 || !problems.empty() ? ExitCode::Incomplete : ExitCode::Fine;
  }

  FP_FIELDS(replayed_on, gaps, problems, edits, sealed)
};

struct ReplayJob {
  static constexpr std::string_view kName = "replay";
  Replayed run(JobSite& site) const;

  std::string file;
  Rules rules;
  uint64_t runs = 1;  // 0 stands for no end.
  std::optional<std::string> output;

  FP_FIELDS(file, rules, runs, output)
};

}  // namespace fp
