#include "d3d12/replay/timestamp_plan.h"

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/stall.h"

namespace fp {
namespace {

using api::CallId;
using Role = GpuWork::Role;

bool stays_local(const D3D12_RENDER_PASS_ENDING_ACCESS& access) {
  return access.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_RENDER ||
         access.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_SRV ||
         access.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_UAV;
}

// Whether the next render pass must follow this one with no work between them.
bool is_continued(const api::list::BeginRenderPass& pass) {
  const std::span targets(pass.pRenderTargets, pass.pRenderTargets ? pass.NumRenderTargets : 0);
  const auto* const depth = pass.pDepthStencil;
  return (pass.Flags & D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS) ||
         std::ranges::any_of(targets, stays_local,
                             &D3D12_RENDER_PASS_RENDER_TARGET_DESC::EndingAccess) ||
         (depth &&
          (stays_local(depth->DepthEndingAccess) || stays_local(depth->StencilEndingAccess)));
}

Role role_of(CallId call) {
  switch (call) {
    case CallId::ListResourceBarrier:
    case CallId::ListBarrier:
    case CallId::ListBeginQuery:
    case CallId::ListEndQuery:
    case CallId::ListSetPredication:
    case CallId::ListBeginRenderPass: return Role::Leading;
    case CallId::ListEndRenderPass: return Role::Closing;
    default: return Role::Other;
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
    while (next + 1 < work.size() && work[next].role == Role::Leading) ++next;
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
      if (head.role == Role::Dispatch) kind = TimedKind::Compute;
      take_while([&](GpuWork each) {
        return each.role == head.role && (passes.empty() || each.call < passes.front().first);
      });
    }
    const uint32_t last = work[next - 1].call;
    take_while([](GpuWork each) { return each.role == Role::Closing; });
    const uint32_t to = add_timestamp(plan, place_after(work[next - 1].call));
    plan.stretches.push_back(
        {kind, head.role == Role::Leading ? leading : head.call, last, to - 1, to});
  }
}

}  // namespace

std::vector<GpuWork> gpu_work_of(const records::Submission& submission,
                                 const std::function<std::optional<Role>(uint32_t call)>& action) {
  std::vector<GpuWork> work;
  api::Arena arena;
  api::Translator untranslated;
  uint32_t number = 0;
  bool continued = false;
  bool in_render_pass = false;
  for (const records::List& list : submission.lists) {
    for (ByteReader in(list.calls); !in.done(); arena.release(), ++number) {
      const api::Call call = api::decode(in, arena, untranslated);
      if (const auto* pass = call.as<api::list::BeginRenderPass>()) {
        in_render_pass = true;
        if (std::exchange(continued, is_continued(*pass)) ||
            (pass->Flags & D3D12_RENDER_PASS_FLAG_RESUMING_PASS)) {
          continue;
        }
      } else if (call.id == CallId::ListEndRenderPass) {
        in_render_pass = false;
      }
      if (is_gpu_work(call.id) && (in_render_pass || !continued))
        work.push_back({number, action(number).value_or(role_of(call.id))});
    }
  }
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
    for (const auto [call, role] : work) {
      if (role == Role::Draw) add_stretch(plan, TimedKind::Draw, call, call);
      if (role == Role::Dispatch) add_stretch(plan, TimedKind::Dispatch, call, call);
    }
  }
  return plan;
}

}  // namespace fp
