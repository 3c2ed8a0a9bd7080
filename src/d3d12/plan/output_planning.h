// Plans the checkpoints of what shaders and UAV clears write.
#pragma once

#include "d3d12/plan/planning.h"

namespace fp {

// A root view has no size, and an array does not say which of its slots are used. Such a *loose*
// output may be far larger than what a call writes. Where a checkpoint after each call would cost
// too much, a run of calls shares one, after the last of them. The calls of a run are sifted
// for as long as that can be afforded.
class OutputPlanning {
 public:
  explicit OutputPlanning(Planning& at) : at_(at) {}

  // All that the call reaches, and whether a split can follow it.
  void want(const std::vector<Access>& accesses, bool may_split);

  // Each action, before it moves any state. It ends the runs of the resources that it names.
  void see(const Action& action);
  // Before a part is handed over, and wherever copies stop being deferred or start to be.
  void end_runs();

 private:
  struct Output {
    const Access* access;
    std::expected<Copy, Gap> copy;
    bool loose;

    bool can_be_sifted() const;
  };
  struct Run {
    Copy latest;
    RangeSet parts;  // Bytes, or slices of a volume.
    std::vector<Copy> sifted;
    // No call is sifted after one that was not, or it would be blamed for that one's writes.
    bool sifts = true;
  };
  using Place = std::pair<ObjectId, uint32_t>;  // A subresource.

  std::map<Region, Output> outputs_of(const std::vector<Access>& accesses);
  bool affords_sifting(const std::map<Region, Output>& outputs) const;
  void add_to_run(Copy copy, bool sifted);
  void end_runs(Place first, Place last);
  void end_runs_of(ObjectId resource) { end_runs({resource, 0}, {resource, UINT32_MAX}); }

  Planning& at_;
  std::map<Place, Run> runs_;
  uint64_t loose_bytes_ = 0;  // Of the checkpoints that were taken one by one.
  uint64_t sifting_cost_ = 0;
};

}  // namespace fp
