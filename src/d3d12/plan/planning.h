// Where a walk over a submission stands, and what each of its jobs adds to the plan.
#pragma once

#include "d3d12/interpret/resource_states.h"
#include "d3d12/plan/pass_tracker.h"
#include "d3d12/plan/planned.h"
#include "d3d12/plan/wanted_copies.h"

namespace fp {

class Planning {
 public:
  Planning(PlanRequest asked, Objects& known, std::vector<std::string> open_markers)
      : request(std::move(asked)),
        filter(request.settings.filter),
        objects(known),
        markers(std::move(open_markers)),
        states(objects, request.queue_type, /*remembers=*/true),
        wanted(objects, request.queue_type) {}

  void gap(GapKind kind, std::string reason, ObjectId resource = ObjectId::None);
  // A replay leaves the call out.
  void skip(std::string reason);
  void note_addressed();

  void note_use(const Access& access);
  // Each action, before its uses.
  void note_replaced(const Action& action);
  // For all but a draw's own targets.
  void note(const std::vector<Access>& accesses);

  // Bytes that no replay could compute again.
  void keep_contents(CopyKind kind, const std::vector<Access>& accesses);
  void note_incomparable(const Access& access, std::string_view what);
  bool is_chosen(CopyKind kind, const Access& access);
  std::expected<Copy, Gap> within_limit(const Access& access, std::expected<Copy, Gap> copy) const;

  PlanRequest request;
  const CheckpointFilter& filter;
  DraftObjects objects;
  std::vector<std::string> markers;
  StateTracker states;
  PassTracker passes;
  WantedCopies wanted;

  Planned result;       // The part that has not run.
  uint32_t number = 0;  // Of the call.

 private:
  void note_structure(const Access& access);
};

}  // namespace fp
