// Writes a cut as a capture of its own, for `cut` and for commands that narrow a fault down.
#pragma once

#include "cli/seal_report.h"
#include "d3d12/replay/cut.h"

namespace fp {

struct CutFile {
  SealedFile sealed;
  CutSummary summary;
};

// Tells the user of the file, on standard error. The arguments are those of write_cut.
CutFile cut_to_file(const FrameFile& file, const CutRequest& request, bool may_run,
                    ID3D12Device* device, const ReplayOptions& options,
                    const std::filesystem::path& output);

}  // namespace fp
