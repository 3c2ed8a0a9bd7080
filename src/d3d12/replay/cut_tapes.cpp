#include "d3d12/replay/cut_tapes.h"

#include <algorithm>
#include <functional>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/resource_states.h"

namespace fp::cutting {
namespace {

using namespace api::list;

// The render pass on its own, outside any chain of suspended ones. An end that is cut off, or that
// was a joint of such a chain, preserves the targets.
void encode_alone(ByteWriter& out, BeginRenderPass pass, bool cut_start, bool cut_end) {
  cut_start |= (pass.Flags & D3D12_RENDER_PASS_FLAG_RESUMING_PASS) != 0;
  cut_end |= (pass.Flags & D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS) != 0;
  pass.Flags &= ~(D3D12_RENDER_PASS_FLAG_RESUMING_PASS | D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS);
  const auto preserve = [&](D3D12_RENDER_PASS_BEGINNING_ACCESS& start,
                            D3D12_RENDER_PASS_ENDING_ACCESS& end) {
    if (start.Type == D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_NO_ACCESS) return;
    if (cut_start || start.Type >= D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE_LOCAL_RENDER)
      start = {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE};
    if (cut_end || end.Type >= D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_RENDER)
      end = {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE};
  };
  std::vector<D3D12_RENDER_PASS_RENDER_TARGET_DESC> targets;
  if (pass.pRenderTargets) {
    targets.assign(pass.pRenderTargets, pass.pRenderTargets + pass.NumRenderTargets);
    for (auto& target : targets) preserve(target.BeginningAccess, target.EndingAccess);
    pass.pRenderTargets = targets.data();
  }
  D3D12_RENDER_PASS_DEPTH_STENCIL_DESC depth{};
  if (pass.pDepthStencil) {
    depth = *pass.pDepthStencil;
    preserve(depth.DepthBeginningAccess, depth.DepthEndingAccess);
    preserve(depth.StencilBeginningAccess, depth.StencilEndingAccess);
    pass.pDepthStencil = &depth;
  }
  api::encode(out, pass);
}

// Gives each of the first `count` calls, and whether it begins a render pass that those do not end.
void for_each_action(const steps::Submission& submission, uint64_t count,
                     const std::function<void(const Action&, bool)>& visitor) {
  uint32_t unended = kNoCall;
  const std::vector<TapedList> lists = tapes_of(submission);
  interpret(lists, no_objects(), [&](const Action& action) {
    if (action.number < count)
      unended = action.scope.place == Scope::Place::InPass ? action.scope.pass->begun_by : kNoCall;
  });
  interpret(lists, no_objects(), [&](const Action& action) {
    if (action.number < count) visitor(action, action.number == unended);
  });
}

ByteView views_of(const Action& action) {
  return action.encoded.first(action.encoded.size() - action.call.bytes.size());
}

class Keeper {
 public:
  Keeper(uint32_t step, const SurveyedSteps& survey, const Choice& choice)
      : step_(step), survey_(survey), choice_(choice) {}

  void see(const Action& action, bool unended) {
    const Position at{step_, action.number};
    const bool on_offer = !survey_.floor || at >= *survey_.floor;
    bool kept = choice_.calls.contains(at);
    if (action.kind == ActionKind::BeginMarker) {
      markers_.push_back(kept);
    } else if (action.kind == ActionKind::EndMarker && !markers_.empty()) {
      kept = markers_.back();
      markers_.pop_back();
    } else if (action.kind == ActionKind::EndPass) {
      kept = std::exchange(in_render_pass_, false);
    } else if (action.kind == ActionKind::Barrier) {
      kept = on_offer && std::ranges::any_of(action.barriers, is_enhanced);
      if (on_offer && !kept) add_barriers(action);
    }
    if (!kept) return;

    const auto* reset = action.call.as<Reset>();
    open_list(at.index, reset ? reset->pInitialState : nullptr);
    if (reset) return;
    result.origins.resize(result.origins.size() + action.views.size() + 1, at.index);
    if (const auto* pass = action.call.as<BeginRenderPass>()) {
      out_.put_bytes(views_of(action));
      encode_alone(out_, *pass, !on_offer, unended);
      in_render_pass_ = true;
    } else {
      out_.put_bytes(action.encoded);
    }
    worked_ = true;
  }

  void end_list(ObjectId id) {
    const std::vector<bool> markers = std::exchange(markers_, {});
    if (out_.size() == 0) return;
    const uint32_t last = result.origins.back();
    if (std::exchange(in_render_pass_, false)) add(EndRenderPass{}, last);
    for (auto open = std::ranges::count(markers, true); open > 0; --open) add(EndEvent{}, last);
    add(Close{}, last);
    result.lists.push_back({id, out_.copy()});
    out_.clear();
  }

  KeptCalls result;

 private:
  void add(const auto& call, uint32_t origin) {
    api::encode(out_, call);
    result.origins.push_back(origin);
  }

  void add(const std::vector<D3D12_RESOURCE_BARRIER>& barriers, uint32_t origin) {
    if (barriers.empty()) return;
    add(ResourceBarrier{static_cast<UINT>(barriers.size()), barriers.data()}, origin);
  }

  void open_list(uint32_t origin, ID3D12PipelineState* pipeline = nullptr) {
    if (out_.size() > 0) return;
    const uint32_t before = origin > 0 ? origin - 1 : 0;
    add(Reset{nullptr, pipeline}, before);
    if (result.lists.empty()) add(restoring_barriers(), before);
  }

  // A buffer starts each submission in COMMON, so the cut must move it as the program had.
  std::vector<D3D12_RESOURCE_BARRIER> restoring_barriers() const {
    std::vector<D3D12_RESOURCE_BARRIER> barriers;
    for (const auto& [id, resource] : survey_.at_floor) {
      if (!choice_.resources.contains(id) || !always_decays(resource.info) ||
          has_fixed_state(resource)) {
        continue;
      }
      for (uint32_t index = 0; index < resource.state.subresources.size(); ++index) {
        const SubresourceState& now = resource.state.subresources[index];
        const auto move = [&](auto from, auto to, bool begins) {
          if (from == to) return;
          barriers.push_back(legacy_barrier({.resource = id,
                                             .subresource = index,
                                             .before = from,
                                             .after = to,
                                             .begins = begins}));
        };
        if (!now.promoted) move(D3D12_RESOURCE_STATE_COMMON, now.state, /*begins=*/false);
        if (now.splitting) move(now.state, now.split_to, /*begins=*/true);
      }
    }
    return barriers;
  }

  void add_barriers(const Action& action) {
    const auto if_kept = [&](ObjectId id) {
      return choice_.resources.contains(id) ? api::pointer_for<ID3D12Resource>(id) : nullptr;
    };
    std::vector<D3D12_RESOURCE_BARRIER> kept;
    for (const AnyBarrier& each : action.barriers) {
      if (const auto* moves = std::get_if<Transition>(&each); moves && if_kept(moves->resource))
        kept.push_back(legacy_barrier(*moves));
      if (const auto* uav = std::get_if<UavBarrier>(&each)) {
        const bool on_all = uav->resource == ObjectId::None;
        if (worked_ && (on_all || if_kept(uav->resource)))
          kept.push_back(
              {.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV, .UAV = {if_kept(uav->resource)}});
        worked_ &= !on_all;
      }
      if (const auto* both = std::get_if<Aliasing>(&each);
          both && (both->after == ObjectId::None || if_kept(both->after)))
        kept.push_back({.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING,
                        .Aliasing = {if_kept(both->before), if_kept(both->after)}});
    }
    if (kept.empty()) return;
    open_list(action.number);
    add(kept, action.number);
  }

  uint32_t step_;
  const SurveyedSteps& survey_;
  const Choice& choice_;
  ByteWriter out_;
  std::vector<bool> markers_;  // Whether each open one is kept.
  bool in_render_pass_ = false;
  bool worked_ = false;  // Since the last barrier on all UAVs.
};

}  // namespace

steps::Submission first_calls(const steps::Submission& submission, uint32_t calls) {
  steps::Submission result{submission.queue, {}, submission.plan};
  ByteWriter out;
  for_each_action(submission, calls, [&](const Action& action, bool unended) {
    const auto* pass = action.call.as<BeginRenderPass>();
    out.put_bytes(pass ? views_of(action) : action.encoded);
    if (pass) encode_alone(out, *pass, /*cut_start=*/false, unended);
    if (!action.ends_list && action.number + 1 < calls) return;
    if (!action.ends_list) {
      for (const auto& [heap, type, indices, begun_by] : action.scope.queries)
        api::encode(out, EndQuery{api::pointer_for<ID3D12QueryHeap>(heap), type,
                                  static_cast<UINT>(indices.first)});
      if (action.scope.place == Scope::Place::InPass) api::encode(out, EndRenderPass{});
      api::encode(out, Close{});
    }
    result.lists.push_back({submission.lists[action.list].id, out.copy()});
    out.clear();
  });
  std::erase_if(result.plan.copies, [&](const Copy& copy) { return copy.after >= calls; });
  std::erase_if(result.plan.splits, [&](const Split& split) { return split.after >= calls; });
  std::erase_if(result.plan.unreplayable, [&](uint32_t call) { return call >= calls; });
  return result;
}

KeptCalls kept_calls(const steps::Submission& submission, uint32_t step,
                     const SurveyedSteps& survey, const Choice& choice) {
  Keeper keeper(step, survey, choice);
  const uint64_t count = step == survey.last.step ? survey.last.index + uint64_t{1} : UINT64_MAX;
  for_each_action(submission, count, [&](const Action& action, bool unended) {
    keeper.see(action, unended);
    if (action.ends_list || action.number + 1 == count)
      keeper.end_list(submission.lists[action.list].id);
  });
  return std::move(keeper.result);
}

}  // namespace fp::cutting
