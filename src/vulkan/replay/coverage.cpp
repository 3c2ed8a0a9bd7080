#include "vulkan/replay/coverage.h"

#include "model/added_ids.h"
#include "seal/write_history.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/plan/planner.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk {

// Each submission is planned again with no filter and no limit. The checkpoints of those plans are
// the frame's writes.
Coverage coverage_of(const FrameFile& file) {
  FileSteps source(file);
  StoredObjects objects(source);
  const CaptureSettings settings{.output_limit = UINT64_MAX};
  std::optional<Planner> planner(std::in_place, settings, objects);
  WriteHistory history;
  while (const std::optional<Step> step = source.next()) {
    objects.follow(step->body);
    if (step->as<steps::Restart>()) planner.emplace(settings, objects);
    if (const auto* destroyed = step->as<steps::Destroyed>()) planner->forget(destroyed->id);
    if (const auto* submission = step->as<step::Submission>()) {
      const Planned wanted = planner->plan(submission->queue, submission->calls);
      for (const Copy& copy : wanted.plan.copies) {
        const bool is_added = std::to_underlying(copy.region.resource) >= kAddedIdBlock;
        if (is_checkpoint(copy.kind) && copy.kind != CopyKind::Input && !is_added)
          history.add_write(step->event_of(copy.owner), copy.region);
      }
      for (const Gap& gap : wanted.plan.gaps) history.add_gap(step->event_of(gap.call), gap);
      for (const auto& [call, resource, what] : wanted.incomparable)
        history.add_incomparable(step->event_of(call), resource, what);
      interpret(submission->calls, objects, [](const Action& action) {
        std::ranges::for_each(action.barriers, apply_transition);
      });
    }
    if (!step->plan()) continue;
    for (const Copy& copy : step->plan()->copies) {
      // What stands before a call comes after the event before it.
      const int64_t event = step->event_of(copy.place.call) - (copy.place.after ? 0 : 1);
      if (copy.kind != CopyKind::Undefined) history.add_stored(event, copy.kind, copy.region);
    }
  }
  return history.finish(file);
}

}  // namespace fp::vk
