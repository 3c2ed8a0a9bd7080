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
                      .first_event = row.number<EventId>(1),
                      .last_event = row.number<EventId>(2),
                      .draws = row.number(3),
                      .markers = markers.path_names(row.number<MarkerId>(4)),
                      .checkpoints = std::move(checkpoints[id])});
  }
  return passes;
}

}  // namespace fp
