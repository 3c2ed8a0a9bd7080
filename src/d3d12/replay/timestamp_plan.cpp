#include "d3d12/replay/timestamp_plan.h"

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"

namespace fp {
namespace {

using Part = GpuWork::Part;

Part part_of(ActionKind kind) {
  switch (kind) {
    case ActionKind::Draw: return Part::Draw;
    case ActionKind::Dispatch: return Part::Dispatch;
    case ActionKind::Barrier:
    case ActionKind::BeginQuery:
    case ActionKind::EndQuery:
    case ActionKind::Predicate:
    case ActionKind::BeginPass: return Part::Leading;
    case ActionKind::EndPass: return Part::Closing;
    default: return Part::Other;
  }
}

uint32_t add_timestamp(TimestampPlan& plan, uint64_t place) {
  plan.places.push_back(place);
  return plan.places.size() - 1;
}

void add_stretch(TimestampPlan& plan, TimedKind kind, uint32_t first, uint32_t last) {
  const uint32_t from = add_timestamp(plan, place_before(first));
  plan.stretches.push_back({kind, first, last, from, add_timestamp(plan, place_after(last))});
}

// Each part starts where the one before it ends, so no time is left out or counted twice.
void add_parts(TimestampPlan& plan, std::span<const GpuWork> work, std::span<const Pass> passes) {
  add_timestamp(plan, place_before(work.front().call));
  for (size_t next = 0; next < work.size();) {
    const uint32_t leading = work[next].call;
    while (next + 1 < work.size() && work[next].part == Part::Leading) ++next;
    const GpuWork head = work[next++];
    while (!passes.empty() && passes.front().last < head.call) passes = passes.subspan(1);
    const auto take_while = [&](auto belongs) {
      while (next < work.size() && belongs(work[next])) ++next;
    };
    TimedKind kind = TimedKind::Other;
    if (!passes.empty() && passes.front().first <= head.call) {
      kind = TimedKind::Pass;
      take_while([&](GpuWork each) { return each.call <= passes.front().last; });
    } else {
      if (head.part == Part::Dispatch) kind = TimedKind::Compute;
      take_while([&](GpuWork each) {
        return each.part == head.part && (passes.empty() || each.call < passes.front().first);
      });
    }
    const uint32_t last = work[next - 1].call;
    take_while([](GpuWork each) { return each.part == Part::Closing; });
    const uint32_t to = add_timestamp(plan, place_after(work[next - 1].call));
    plan.stretches.push_back(
        {kind, head.part == Part::Leading ? leading : head.call, last, to - 1, to});
  }
}

}  // namespace

std::vector<GpuWork> gpu_work_of(const steps::Submission& submission, Objects& objects) {
  std::vector<GpuWork> work;
  interpret(tapes_of(submission), objects, [&](const Action& action) {
    if (is_gpu_work(action.kind) && !action.resumes &&
        action.scope.place != Scope::Place::BetweenPasses)
      work.push_back({action.number, part_of(action.kind)});
  });
  return work;
}

TimestampPlan plan_timestamps(std::span<const GpuWork> work, std::span<const Pass> passes,
                              TimingLevel level) {
  TimestampPlan plan;
  if (work.empty()) return plan;
  if (level == TimingLevel::Submissions) {
    add_stretch(plan, TimedKind::Submission, work.front().call, work.back().call);
  } else if (level == TimingLevel::Parts) {
    add_parts(plan, work, passes);
  } else {
    for (const auto [call, part] : work) {
      if (part == Part::Draw) add_stretch(plan, TimedKind::Draw, call, call);
      if (part == Part::Dispatch) add_stretch(plan, TimedKind::Dispatch, call, call);
    }
  }
  return plan;
}

}  // namespace fp
