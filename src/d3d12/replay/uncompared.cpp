#include "d3d12/replay/uncompared.h"

#include "base/error.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/planner.h"
#include "d3d12/stored/stored_objects.h"
#include "model/added_ids.h"
#include "seal/write_history.h"

namespace fp {
namespace {

// Plans a stored submission again, with no filter and no limit. The checkpoints of that plan are
// the frame's writes.
Planned plan_again(StepSource& source, const steps::Submission& stored, StoredObjects& objects,
                   EndedQueries& queries) {
  const CaptureSettings settings{.budget = UINT64_MAX, .output_limit = UINT64_MAX};
  const auto read = [&](const Copy& wanted) {
    const uint64_t address =
        objects.resource(wanted.region.resource)->info.address + wanted.region.first;
    return kept_records(source, stored.plan, wanted.reader, objects)(address, wanted.region.count);
  };
  Planned planned = plan_submission({.queue_type = objects.queue_type(stored.queue),
                                     .lists = tapes_of(stored),
                                     .settings = settings,
                                     .follows_inputs = true,
                                     .ended_queries = std::move(queries)},
                                    objects, read);
  swap_states(planned.states, objects);
  queries = std::move(planned.ended_queries);
  return planned;
}

class WriteAudit {
 public:
  explicit WriteAudit(const FrameFile& file) : file_(file), source_(file), objects_(source_) {}

  Coverage run() {
    while (const std::optional<Step> step = source_.next()) {
      objects_.follow(*step);
      step->visit([&](const auto& body) { see(body, *step); });
    }
    return history_.finish(file_);
  }

 private:
  void see(const auto&, const Step&) {}
  void see(const steps::Restart&, const Step&) { queries_.clear(); }

  void see(const steps::Contents& body, const Step&) {
    for (const Copy& copy : body.plan.copies) see_stored(copy, last_event_);
  }

  void see(const steps::Present& body, const Step& step) {
    last_event_ = step.events.at(0);
    for (const Copy& copy : body.plan.copies) see_stored(copy, last_event_);
  }

  void see(const steps::Submission& body, const Step& step) {
    const auto event = [&](uint32_t call) {
      if (call >= step.events.size())
        bad_input("the capture is damaged: a plan names call {}", call);
      return step.events[call];
    };
    const Planned wanted = plan_again(source_, body, objects_, queries_);
    for (const Copy& copy : wanted.plan.copies) {
      if (is_write(copy)) history_.add_write(event(copy.after), copy.region);
    }
    for (const Gap& gap : wanted.plan.gaps) history_.add_gap(event(gap.call), gap);
    for (const auto& [call, resource, what] : wanted.incomparable)
      history_.add_incomparable(event(call), resource, what);
    for (const Copy& copy : body.plan.copies) see_stored(copy, event(copy.after));
    if (!step.events.empty()) last_event_ = step.events.back();
  }

  bool is_write(const Copy& copy) {
    if (!is_checkpoint(copy.kind) || copy.kind == CopyKind::Input) return false;
    // What a rule adds is no work of the program's.
    if (std::to_underlying(copy.region.resource) >= kAddedIdBlock) return false;
    // The file does not say which of the textures in an unbounded range had lost their memory.
    const ResourceInfo& info = objects_.resource(copy.region.resource)->info;
    return !copy.inferred || is_buffer(info.desc) || info.heap == ObjectId::None;
  }

  void see_stored(const Copy& copy, int64_t event) {
    if (copy.kind == CopyKind::Predicate || copy.kind == CopyKind::Tile) return;
    history_.add_stored(event, copy.kind, copy.region);
  }

  const FrameFile& file_;
  FileSteps source_;
  StoredObjects objects_;
  EndedQueries queries_;
  int64_t last_event_ = 0;
  WriteHistory history_;
};

}  // namespace

Coverage coverage_of(const FrameFile& file) { return WriteAudit(file).run(); }

}  // namespace fp
