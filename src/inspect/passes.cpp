#include "inspect/passes.h"

#include <unordered_map>

#include "inspect/markers.h"

namespace fp {

std::vector<PassInfo> list_passes(const FrameFile& file) {
  std::unordered_map<uint64_t, std::vector<CheckpointInfo>> checkpoints;
  for (CheckpointInfo& checkpoint : list_checkpoints(file)) {
    if (const auto pass = checkpoint.pass) checkpoints[*pass].push_back(std::move(checkpoint));
  }

  const MarkerTree markers(file);
  std::vector<PassInfo> passes;
  Statement row =
      file.prepare("SELECT id, first_event, last_event, draws, marker FROM passes ORDER BY id");
  while (row.step()) {
    const uint64_t id = row.integer(0);
    passes.push_back({.id = id,
                      .first_event = static_cast<EventId>(row.integer(1)),
                      .last_event = static_cast<EventId>(row.integer(2)),
                      .draws = static_cast<uint64_t>(row.integer(3)),
                      .markers = markers.path_names(static_cast<MarkerId>(row.integer(4))),
                      .checkpoints = std::move(checkpoints[id])});
  }
  return passes;
}

}  // namespace fp
