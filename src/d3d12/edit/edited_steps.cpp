#include "d3d12/edit/edited_steps.h"

#include "d3d12/edit/submission_edit.h"
#include "d3d12/rewrite/prints.h"
#include "selection/selection.h"

namespace fp::edit {

// All that one pass through the capture gathers, so that each gives the same steps.
struct EditedSteps::Run {
  explicit Run(EditedSteps& edited)
      : additions{edited.edits_.first_id},
        objects(edited.original_),
        variants(edited.edits_, objects, edited, additions),
        uploads(edited.original_, objects) {}

  Additions additions;
  StoredObjects objects;
  Variants variants;
  UploadedBytes uploads;
  Effects effects;
  std::map<ObjectId, ObjectId> devices;  // By queue.
};

EditedSteps::EditedSteps(StepSource& original, const Edits& edits)
    : original_(original), edits_(edits) {
  EditedSteps::rewind();
  if (edits.all.empty()) return;
  while (EditedSteps::next()) {
  }
  for (const Edit& edit : edits.all) {
    if (results_.rules
            .emplace_back(edit.rule.text, run_->effects.events_by_rule[results_.rules.size()])
            .second == 0)
      refuse_as_idle(edit.rule, edit.stage);
  }
  EditedSteps::rewind();
}

EditedSteps::~EditedSteps() = default;

std::optional<Step> EditedSteps::next() {
  if (edits_.all.empty()) return original_.next();
  Run& run = *run_;
  std::deque<Step>& steps = run.additions.steps;
  if (steps.empty()) {
    run.additions.contents.clear();
    std::optional<Step> step = original_.next();
    if (!step) return step;
    run.objects.follow(*step);
    run.variants.follow(*step);
    run.uploads.follow(*step);
    if (step->kind == steps::Kind::Queue) {
      const auto queue = unpacked<steps::Queue>(step->bytes);
      run.devices[queue.id] = queue.device;
    }
    if (step->kind != steps::Kind::Submission || step->events.empty() ||
        edits_.by_event.lower_bound(step->events.front()) ==
            edits_.by_event.upper_bound(step->events.back())) {
      return step;
    }
    edit_submission(*step, run.devices[unpacked<steps::Submission>(step->bytes).queue],
                    {edits_, run.objects, run.variants, run.uploads, run.additions, run.effects});
  }
  Step first = std::move(steps.front());
  steps.pop_front();
  return first;
}

void EditedSteps::rewind() {
  original_.rewind();
  run_ = std::make_unique<Run>(*this);
}

std::optional<Bytes> EditedSteps::contents(uint64_t copy) {
  const auto added = run_->additions.contents.find(copy);
  return added == run_->additions.contents.end() ? original_.contents(copy) : added->second;
}

Bytes EditedSteps::shader(Hash hash) {
  const auto added = run_->additions.shaders.find(hash);
  return added == run_->additions.shaders.end() ? original_.shader(hash) : added->second;
}

bool EditedSteps::is_edited(uint64_t checkpoint) const {
  return run_->effects.checkpoints.contains(checkpoint);
}

bool EditedSteps::reads_prints(const Step& step) const {
  if (step.kind != steps::Kind::Contents) return false;
  const Plan plan = unpacked<steps::Contents>(step.bytes).plan;
  return !plan.copies.empty() && run_->effects.print_reads.contains(plan.copies[0].id);
}

bool EditedSteps::take_prints(uint64_t checkpoint, ByteView bytes) {
  const auto sites = run_->effects.print_reads.find(checkpoint);
  if (sites == run_->effects.print_reads.end()) return false;
  for (const PrintSite& site : sites->second)
    results_.prints[site.event] = read_prints(site.threads, bytes.subspan(site.offset));
  return true;
}

}  // namespace fp::edit
