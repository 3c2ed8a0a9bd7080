// Finds the dispatches whose shader was asked for.
#pragma once

#include <unordered_map>

#include "capture/snapshot_shelf.h"
#include "d3d12/record/recorder.h"

namespace fp::record {

class WatchedShaders {
 public:
  explicit WatchedShaders(SnapshotShelf& shelf) : shelf_(shelf) {}

  bool any_dispatched(const std::vector<SubmittedList>& lists);
  // The hash of the pipeline's compute shader, if that was asked for.
  std::optional<Hash> chosen_in(ObjectId pipeline);

 private:
  SnapshotShelf& shelf_;
  std::unordered_map<ObjectId, std::optional<Hash>> pipelines_;
};

}  // namespace fp::record
