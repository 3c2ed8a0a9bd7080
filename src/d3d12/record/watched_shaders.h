// Finds the dispatches whose shader was asked for, and lists every shader that it sees dispatched.
#pragma once

#include <set>
#include <unordered_map>

#include "d3d12/record/recorder.h"

namespace fp::record {

class WatchedShaders {
 public:
  explicit WatchedShaders(const CaptureSettings& settings) : settings_(settings) {}

  bool any_dispatched(const std::vector<SubmittedList>& lists);
  // The hash of the pipeline's compute shader, if that was asked for.
  std::optional<Hash> chosen_in(ObjectId pipeline);

 private:
  const CaptureSettings& settings_;
  std::unordered_map<ObjectId, std::optional<Hash>> pipelines_;
  std::set<Hash> seen_;
};

}  // namespace fp::record
