// Writes a cut as a capture of its own.
#pragma once

#include "engine/job_site.h"
#include "engine/sealing.h"

namespace fp {

struct CutFile {
  SealedFile sealed;
  CutSummary summary;

  FP_FIELDS(sealed, summary)
};

struct CutJob {
  static constexpr std::string_view kName = "cut";
  CutFile run(JobSite& site) const;

  std::string file;
  CutRequest request;
  std::string output;
  bool may_run = true;  // See Replayer::cut().

  FP_FIELDS(file, request, output, may_run)
};

// These throw an Error for what the capture lacks, or what cannot be cut.
CutRequest cut_of_event(const FrameFile& file, uint64_t event);
CutRequest cut_of_pass(const FrameFile& file, uint64_t pass);

}  // namespace fp
