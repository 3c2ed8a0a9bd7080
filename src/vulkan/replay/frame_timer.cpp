#include "vulkan/replay/frame_timer.h"

#include "vulkan/interpret/interpreter.h"

namespace fp::vk {

size_t FrameTimer::add_place(CopyPlace place) {
  if (places_.empty() || places_.back() != place) places_.push_back(place);
  return places_.size() - 1;
}

std::vector<CopyPlace> FrameTimer::timed_places(const Step& step, Objects& objects) {
  const step::Submission& submission = *step.as<step::Submission>();
  queue_ = submission.queue;
  places_.clear();
  intervals_.clear();
  if (step.events.empty()) return {};
  add_place({});
  if (run.level == TimingLevel::Submissions) {
    const auto last = static_cast<uint32_t>(step.events.size() - 1);
    intervals_.push_back({TimedKind::Submission, step.event, step.events.back(), 0,
                          add_place({.call = last, .after = true})});
  } else if (run.level == TimingLevel::Parts) {
    add_parts(step, objects);
  } else {
    interpret(submission.calls, no_objects(), [&](const Action& action) {
      if (!action.runs_shaders() || submission.plan.skips(action.number)) return;
      const int64_t event = step.event_of(action.number);
      intervals_.push_back({action.kind == ActionKind::Draw ? TimedKind::Draw : TimedKind::Dispatch,
                            event, event, add_place({action.number}),
                            add_place({.call = action.number, .after = true})});
    });
  }
  return places_;
}

// Each part starts where the last ended. A pass ends with its subpass, which may resolve it.
void FrameTimer::add_parts(const Step& step, Objects& objects) {
  std::optional<Interval> open;
  uint32_t last_call = 0;
  const auto close = [&] {
    if (!open) return;
    open->from = places_.size() - 1;
    open->to = add_place({.call = last_call, .after = true});
    intervals_.push_back(*std::exchange(open, {}));
  };
  interpret(step.as<step::Submission>()->calls, objects, [&](const Action& action) {
    const int64_t event = step.event_of(action.number);
    const auto extend = [&](TimedKind kind) {
      if (open && open->kind != kind) close();
      if (!open) open = {kind, event};
      open->last_event = event;
      last_call = action.number;
    };
    if (action.kind == ActionKind::BeginPass && !action.pass()->resumes) close();
    if (action.kind == ActionKind::Draw) return extend(TimedKind::Pass);
    if (action.kind == ActionKind::Dispatch) return extend(TimedKind::Compute);
    if (action.kind == ActionKind::EndPass && !action.state.scope.is_suspended) {
      if (!open) extend(TimedKind::Other);
      last_call = action.number;
      return close();
    }
    const bool writes =
        action.kind == ActionKind::Transfer || action.kind == ActionKind::ResolveQueries;
    if (writes && !action.pass()) extend(TimedKind::Other);
  });
  close();
}

void FrameTimer::timed(std::span<const int64_t> taken) {
  if (taken.size() != places_.size())
    return void(times.problems.insert("the queue has no timestamps"));
  if (!run.counts) return;
  for (const Interval& each : intervals_) {
    TimeSamples& samples = times.samples[{each.first_event, each.kind}];
    samples.queue = queue_;
    samples.last_event = each.last_event;
    samples.nanoseconds.push_back(std::max<int64_t>(taken[each.to] - taken[each.from], 0));
  }
}

}  // namespace fp::vk
