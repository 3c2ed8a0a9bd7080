// Runs a capture again and again with timestamps, and names what was measured.
#pragma once

#include "engine/job_site.h"
#include "engine/time_result.h"

namespace fp {

struct TimeJob {
  static constexpr std::string_view kName = "time";
  TimeResult run(JobSite& site) const;

  std::string file;
  uint32_t runs = 9;  // For each level of detail.
  uint32_t warmup = 3;
  bool no_draws = false;

  FP_FIELDS(file, runs, warmup, no_draws)
};

}  // namespace fp
