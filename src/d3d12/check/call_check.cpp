#include "d3d12/check/call_check.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/check/action_touches.h"
#include "d3d12/check/aliasing_check.h"
#include "d3d12/check/descriptor_check.h"
#include "d3d12/check/fence_check.h"
#include "d3d12/check/state_check.h"
#include "d3d12/check/uav_check.h"

namespace fp {
namespace {

class CallWalk {
 public:
  CallWalk(StepSource& source, bool has_enhanced_barriers, const CheckFilter& filter,
           Findings& findings)
      : filter_(filter),
        objects_(source),
        descriptors_(objects_, findings),
        states_(objects_, findings, has_enhanced_barriers),
        uavs_(findings),
        aliasing_(objects_, findings),
        fences_(findings) {}

  void follow(const Step& step) {
    step.visit([&](const auto& body) {
      if constexpr (requires { descriptors_.see(body); }) descriptors_.see(body);
      if constexpr (requires { objects_.add(body); }) objects_.add(body);
      if constexpr (requires { body.queue; }) objects_.use_queue(queue_ = body.queue);
      if constexpr (requires { take(body, step); }) take(body, step);
    });
  }

  CheckedCalls result;

 private:
  EventSite site(int64_t event) const { return {event, !filter_.limits_events()}; }

  void take(const steps::Restart&, const Step&) {
    states_.restart();
    aliasing_.restart();
    fences_.restart();
  }

  void take(const steps::Missed& missed, const Step&) { note_gap(missed.gap); }

  void note_gap(const Gap& gap) {
    if (gap.kind == GapKind::UnmetWait) fences_.doubt();
    if (gap.kind == GapKind::UnmetWait || gap.kind == GapKind::ForeignList) states_.doubt();
  }

  void take(const steps::QueueCall& call, const Step& step) {
    interpret_one(call.call, [&](const Action& action) {
      if (action.kind == ActionKind::Signal)
        fences_.signal(queue_, action.fence, action.fence_value, step.events.at(0));
      if (action.kind == ActionKind::Wait) fences_.wait(queue_, action.fence, action.fence_value);
    });
  }

  void take(const steps::Present& present, const Step& step) {
    const EventSite at = site(step.events.at(0));
    if (TrackedResource* image = objects_.resource(present.back_buffer)) {
      states_.present(*image, at);
      fences_.use(queue_, {image, {0, 1}}, at);
    }
    fences_.present(queue_, at.event);
  }

  void take(const steps::Submission& submission, const Step& step) {
    if (step.events.empty()) return;
    for (const Gap& gap : submission.plan.gaps) note_gap(gap);
    states_.start_submission(objects_.queue_type(queue_));
    aliasing_.start_submission(step.events.front());
    descriptors_.start_submission();
    const auto site_of = [&](uint32_t call) {
      return call == kNoCall ? EventSite{} : site(step.events.at(call));
    };
    interpret(tapes_of(submission), objects_, [&](const Action& action) {
      if (!submission.plan.is_left_out(action.number))
        run({action, site_of(action.number), site_of});
    });
    // A queue finishes each submission, and flushes its caches, before it starts the next.
    states_.end_submission();
    uavs_.barrier(ObjectId::None);
  }

  void run(CheckedCall call) {
    const Action& action = call.action;
    for (const AnyBarrier& each : action.barriers)
      std::visit([&](const auto& one) { barrier(one, call.at); }, each);
    const bool works = action.runs_shaders() && !action.counts.is_zero();
    if (works) call.at.chosen = is_chosen(action);
    const ActionTouches touches = touches_of(call, descriptors_);
    if (works && call.at.chosen) {
      result.chosen.push_back(call.at.event);
      result.in_part += !touches.is_whole;
    }
    uavs_.use(touches.all, call.at);
    for (const Touch& touch : touches.all) {
      states_.use(touch, call.at);
      aliasing_.use(touch, call.at);
      fences_.use(queue_, touch, call.at);
    }
  }

  bool is_chosen(const Action& action) const {
    if (filter_.compute_only && action.kind == ActionKind::Draw) return false;
    const auto is_allowed = [&](const auto& shader) { return filter_.allows(shader->hash); };
    return filter_.shaders.empty() ||
           (action.pipeline() && std::ranges::any_of(action.pipeline()->shaders, is_allowed));
  }

  void barrier(const UavBarrier& barrier, EventSite) { uavs_.barrier(barrier.resource); }

  void barrier(const Aliasing& barrier, EventSite at) {
    aliasing_.barrier(barrier.before, barrier.after, at.event);
    uavs_.barrier(barrier.before);
    uavs_.barrier(barrier.after);
  }

  void barrier(const Transition& barrier, EventSite at) {
    TrackedResource* resource = objects_.resource(barrier.resource);
    const Range range = resource ? subresources_in(barrier, *resource) : Range{};
    if (range.empty()) return;
    states_.transition(*resource, barrier, at);
    uavs_.transition(*resource, range);
    // It may change how a texture lies in memory.
    if (!always_decays(resource->info))
      fences_.use(queue_, {resource, range, {.writes = true}}, at);
  }

  void barrier(const D3D12_TEXTURE_BARRIER& barrier, EventSite at) {
    enhanced_barrier(api::id_of(barrier.pResource), at);
  }
  void barrier(const D3D12_BUFFER_BARRIER& barrier, EventSite at) {
    enhanced_barrier(api::id_of(barrier.pResource), at);
  }

  void barrier(GlobalBarrier, EventSite at) {
    enhanced_barrier(ObjectId::None, at);
    states_.doubt();
  }

  // Their scopes are not checked, so each counts as a barrier that is wide enough.
  void enhanced_barrier(ObjectId resource, EventSite at) {
    uavs_.barrier(ObjectId::None);
    aliasing_.barrier(ObjectId::None, ObjectId::None, at.event);
    states_.enhanced_barrier(resource);
  }

  const CheckFilter& filter_;
  StoredObjects objects_;
  DescriptorCheck descriptors_;
  StateCheck states_;
  UavCheck uavs_;
  AliasingCheck aliasing_;
  FenceCheck fences_;

  ObjectId queue_ = ObjectId::None;
};

}  // namespace

CheckedCalls check_calls(StepSource& source, bool has_enhanced_barriers, const CheckFilter& filter,
                         Findings& findings) {
  CallWalk walk(source, has_enhanced_barriers, filter, findings);
  while (const std::optional<Step> step = source.next()) walk.follow(*step);
  walk.result.has_enhanced_barriers = has_enhanced_barriers;
  return std::move(walk.result);
}

}  // namespace fp
