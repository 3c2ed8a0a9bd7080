#include "vulkan/cut/cut_steps.h"

#include "vulkan/interpret/interpreter.h"
#include "vulkan/plan/planner.h"

namespace fp::vk::cutting {
namespace {

class StepWriter {
 public:
  StepWriter(StepSource& source, const SurveyedSteps& survey, const Choice& choice, bool may_run)
      : source_(source), survey_(survey), choice_(choice), may_run_(may_run), objects_(source) {}

  CutSteps run() {
    for (const Work& work : survey_.works) {
      if (work.kind != Work::Kind::Call) continue;
      final_writers_.see(work);
      if (!survey_.floor || work.position >= *survey_.floor) works_[work.position] = &work;
    }
    KeptObjects kept = kept_objects(source_, survey_, choice_);
    for (StepBody& each : kept.steps) add(std::move(each));
    StoredObjects originals(source_);
    TapeCutter cutter(survey_, choice_, kept, originals);
    for_each_surveyed(source_, survey_, originals, [&](const Step& step, uint32_t number) {
      KeptCalls calls = cutter.see(step, number);
      if (calls.calls.empty()) return;
      for (step::Layouts& each : calls.layouts) add(std::move(each));
      for (step::Descriptors& each : kept.descriptors[number] | std::views::values) {
        if (!each.slots.empty() || !each.bytes.empty()) add(std::move(each));
      }
      if (!calls.before.empty()) add(step::Contents{{.copies = numbered(calls.before)}});
      add_submission(*step.as<step::Submission>(), number, std::move(calls));
    });
    return std::move(result_);
  }

 private:
  void add(StepBody body) {
    objects_.follow(body);
    result_.steps.push_back({std::move(body)});
  }

  std::vector<Copy> numbered(std::span<CutCopy> all) {
    std::vector<Copy> copies;
    for (CutCopy& each : all) {
      each.copy.id = ++(is_checkpoint(each.copy.kind) ? checkpoints_ : contents_);
      copies.push_back(result_.copies.emplace_back(each).copy);
    }
    return copies;
  }

  void add_submission(const step::Submission& original, uint32_t number, KeptCalls kept) {
    step::Submission shorter{.queue = original.queue, .calls = std::move(kept.calls)};
    if (!original.lists.empty()) shorter.lists = {original.lists[0]};
    if (!survey_.floor)
      std::tie(shorter.waits, shorter.signals) = std::tie(original.waits, original.signals);
    // The planner knows where checkpoints can go among the fewer calls.
    Plan& plan = shorter.plan = planner_.plan(shorter.queue, shorter.calls).plan;
    interpret(shorter.calls, objects_, [](const Action& action) {
      std::ranges::for_each(action.barriers, apply_transition);
    });

    std::span<const Copy> planned = plan.copies;
    bool has_last = false;
    ++events_;
    for (uint32_t call = 0; call < kept.origins.size(); ++call) {
      const Position at{number, kept.origins[call]};
      ++events_;
      if (const auto work = works_.find(at); work != works_.end()) writers_.see(*work->second);
      if (at == survey_.first) start_chosen(call, plan);
      if (at == survey_.last) result_.last_event = EventId{events_};
      has_last |= at == survey_.last;
      for (; !planned.empty() && planned[0].place.call == call; planned = planned.subspan(1)) {
        if (const auto source = checkpoint_source(planned[0], has_last))
          kept.inside.push_back({planned[0], *source});
      }
    }
    std::ranges::stable_sort(kept.inside, {}, [](const CutCopy& each) {
      return std::pair(each.copy.place, each.copy.kind == CopyKind::Input);
    });
    plan.copies = numbered(kept.inside);
    add(std::move(shorter));
  }

  void start_chosen(uint32_t call, Plan& plan) {
    result_.first_event = EventId{events_};
    for (const auto& [position, gap] : choice_.gaps)
      plan.gaps.push_back({gap.kind, call, gap.resource, "before the cut: " + gap.reason});
  }

  std::optional<ByteSource> checkpoint_source(const Copy& copy, bool is_at_end) const {
    if (!is_checkpoint(copy.kind) || copy.kind == CopyKind::Input) return std::nullopt;
    // A resolve runs with its render pass even where the cut does not need it, nor has its source.
    const Work* const writer = writers_.of(copy.region);
    if (!writer || !choice_.calls.contains(writer->position)) return std::nullopt;
    // A render pass that has lost its draws writes no targets.
    for (const CopyKind kind : {copy.kind, CopyKind::Target}) {
      const auto live = choice_.checkpoints.find({writer->position, kind, copy.region});
      if (live != choice_.checkpoints.end())
        return ByteSource{ByteSource::Kind::Checkpoint, live->second};
    }
    if (may_run_ && is_at_end && writer == final_writers_.of(copy.region))
      return ByteSource{ByteSource::Kind::ReplayAfter};
    return std::nullopt;
  }

  StepSource& source_;
  const SurveyedSteps& survey_;
  const Choice& choice_;
  bool may_run_;
  StoredObjects objects_;  // The cut's.
  const CaptureSettings settings_{.output_limit = UINT64_MAX};
  Planner planner_{settings_, objects_};
  std::map<Position, const Work*> works_;
  LastWriters writers_, final_writers_;  // In the cut so far, and in the original.
  uint64_t checkpoints_ = 0, contents_ = 0, events_ = 0;
  CutSteps result_;
};

}  // namespace

CutSteps cut_steps(StepSource& source, const SurveyedSteps& survey, const Choice& choice,
                   bool may_run) {
  return StepWriter(source, survey, choice, may_run).run();
}

}  // namespace fp::vk::cutting
