// Plans the checkpoints of what shaders and UAV clears write.
#pragma once

#include "d3d12/plan/planning.h"

namespace fp {

// A root view has no size, and an array does not say which of its slots are used. Such a *loose*
// output may be far larger than what a call writes. Where a checkpoint after each call would cost
// too much, a run of calls shares one, after the last of them.
class OutputPlanning {
 public:
  explicit OutputPlanning(Planning& at) : at_(at) {}

  // All that the call reaches.
  void want(const std::vector<Access>& accesses);

  // Each action, before it moves any state. It ends the runs of the resources that it names.
  void see(const Action& action);
  // Before a part is handed over, and wherever copies stop being deferred or start to be.
  void end_runs();

 private:
  struct Output {
    const Access* access;
    std::expected<Copy, Gap> copy;
    bool loose;
  };
  struct Run {
    Copy latest;
    RangeSet parts;  // Bytes, or slices of a volume.
  };
  using Place = std::pair<ObjectId, uint32_t>;  // A subresource.

  std::map<Region, Output> outputs_of(const std::vector<Access>& accesses);
  void add_to_run(Copy copy);
  void end_runs(Place first, Place last);
  void end_runs_of(ObjectId resource) { end_runs({resource, 0}, {resource, UINT32_MAX}); }

  Planning& at_;
  std::map<Place, Run> runs_;
  uint64_t loose_bytes_ = 0;  // Of the checkpoints that were taken one by one.
};

}  // namespace fp
