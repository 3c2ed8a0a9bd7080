// Where a walk over a submission stands, and what each of its jobs adds to the plan.
#pragma once

#include "d3d12/timeline/bound_accesses.h"
#include "d3d12/timeline/pass_tracker.h"
#include "d3d12/timeline/planner.h"
#include "d3d12/timeline/resource_states.h"
#include "d3d12/timeline/unrun_writes.h"
#include "d3d12/timeline/wanted_copies.h"

namespace fp {

class Planning {
 public:
  Planning(const PlanRequest& asked, Objects& known, std::vector<std::string>& open_markers)
      : request(asked),
        filter(asked.settings.filter),
        objects(known),
        markers(open_markers),
        states(known, asked.queue_type, true),
        bound(known),
        wanted(known, asked.queue_type),
        unrun(asked.lists, known) {}

  void gap(GapKind kind, std::string reason, ObjectId resource = ObjectId::None);
  // A replay leaves the call out.
  void skip(std::string reason);
  void list_once(std::vector<uint32_t>& calls) const;

  void note_use(const Access& access);
  // For all but a draw's own targets.
  void note(const std::vector<Access>& accesses);

  // Bytes that no replay could compute again.
  void keep_contents(CopyKind kind, const std::vector<Access>& accesses);
  void note_incomparable(const Access& access, std::string_view what);
  void want_outputs(const std::vector<Access>& accesses);
  bool is_chosen(CopyKind kind, const Access& access) const;
  std::expected<Copy, Gap> within_limit(const Access& access, std::expected<Copy, Gap> copy) const;

  const PlanRequest& request;
  const CheckpointFilter& filter;
  Objects& objects;
  std::vector<std::string>& markers;
  StateTracker states;
  Bindings bindings;
  BoundAccesses bound;
  PassTracker passes;
  WantedCopies wanted;
  UnrunWrites unrun;
  Planned result;       // The part that has not run.
  uint32_t number = 0;  // Of the call.

 private:
  void note_structure(const Access& access);
};

}  // namespace fp
