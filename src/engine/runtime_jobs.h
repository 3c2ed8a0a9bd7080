// Jobs that ask about a runtime, and run no capture.
#pragma once

#include "engine/job_site.h"

namespace fp {

struct AdaptersJob {
  static constexpr std::string_view kName = "adapters";
  std::vector<Adapter> run(JobSite& site) const {
    return site.backend.adapters(site.runtime.runtime);
  }

  FP_FIELDS()
};

struct OpenJob {
  static constexpr std::string_view kName = "open";
  RanOn run(JobSite& site) const { return site.device().ran_on(); }

  FP_FIELDS()
};

}  // namespace fp
