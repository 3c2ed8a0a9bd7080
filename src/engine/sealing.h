// Seals a spool.
#pragma once

#include "base/error.h"
#include "model/backend.h"
#include "store/frame_file.h"

namespace fp {

struct SealedFile {
  std::string path;
  SealSummary summary;

  FP_FIELDS(path, summary)
};

// Adds the tool's version and the time to the request's `meta`.
SealedFile seal_spool(const Backend& backend, SealRequest request);

// RuntimeFailed if the GPU stalled. Incomplete if there are no files, or one has gaps.
ExitCode sealed_exit_code(const std::vector<SealedFile>& files);

// For a capture that is made from another.
std::map<std::string, std::string> meta_without(const FrameFile& file,
                                                std::initializer_list<const char*> keys);

}  // namespace fp
