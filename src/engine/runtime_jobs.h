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

struct CheckJob {
  static constexpr std::string_view kName = "check";
  CheckedShaders run(JobSite& site) const {
    return site.backend.check_shaders(FrameFile(file), chosen,
                                      std::chrono::seconds(site.runtime.watchdog), site.progress());
  }

  std::string file;
  std::vector<int64_t> chosen;
  FP_FIELDS(file, chosen)
};

}  // namespace fp
