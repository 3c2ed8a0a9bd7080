// Writes a draw, a dispatch or a pass of a recording, with only what it needs, as a spool.
#pragma once

#include "d3d12/replay/replay.h"

#include "model/survey.h"

namespace fp {

struct CutSummary {
  EventId first_event{};  // In the cut, of the chosen calls.
  EventId last_event{};
  // The ids of the cut's contents and checkpoints that the live run did not have, and a replay
  // gave.
  std::vector<uint64_t> replayed_contents;
  std::vector<uint64_t> replayed_checkpoints;
  std::string failure;  // How the runtime failed in the chosen calls. The cut is written even so.
};

// Without `may_run` the chosen calls are never run, and get no checkpoint that the live run lacks.
// Throws an Error for a bad request, or if the runtime fails before the chosen calls.
CutSummary write_cut(StepSource& source, const CutRequest& request, bool may_run,
                     ID3D12Device* device, const ReplayOptions& options,
                     const std::filesystem::path& spool);

}  // namespace fp
