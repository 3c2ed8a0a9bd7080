#include "d3d12/replay/cut_tapes.h"

#include <algorithm>
#include <functional>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/planner.h"
#include "d3d12/timeline/resource_states.h"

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

bool ends_render_pass(std::span<const api::Call> calls) {
  return std::ranges::contains(calls, EndRenderPass::id, &api::Call::id);
}

Bytes closed(std::span<const api::Call> calls, bool is_last) {
  ByteWriter out;
  std::vector<EndQuery> open_queries;
  bool in_render_pass = false;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (const auto* pass = calls[i].as<BeginRenderPass>()) {
      in_render_pass = !ends_render_pass(calls.subspan(i));
      encode_alone(out, *pass, false, in_render_pass);
      continue;
    }
    out.put_bytes(calls[i].bytes);
    if (const auto* begin = calls[i].as<BeginQuery>()) {
      open_queries.push_back({begin->pQueryHeap, begin->Type, begin->Index});
    } else if (const auto* end = calls[i].as<EndQuery>()) {
      std::erase_if(open_queries, [&](const EndQuery& each) {
        return each.pQueryHeap == end->pQueryHeap && each.Index == end->Index;
      });
    }
  }
  if (!is_last) return out.copy();
  for (const EndQuery& query : open_queries) api::encode(out, query);
  if (in_render_pass) api::encode(out, EndRenderPass{});
  api::encode(out, Close{});
  return out.copy();
}

class Keeper {
 public:
  Keeper(uint32_t step, const Survey& survey, const Choice& choice)
      : step_(step), survey_(survey), choice_(choice) {}

  void add_list(ObjectId id, std::span<const api::Call> calls, uint32_t first) {
    out_.clear();
    const size_t origins_before = result.origins.size();
    std::vector<bool> markers;  // Whether each open one is kept.
    bool in_render_pass = false;
    size_t views = 0;
    for (size_t i = 0; i < calls.size(); ++i) {
      const api::Call& call = calls[i];
      const Position at{step_, static_cast<uint32_t>(first + i)};
      if (call.as<api::View>()) {
        ++views;
        continue;
      }
      const auto its_views = calls.subspan(i - views, views);
      views = 0;
      const bool on_offer = !survey_.floor || at >= *survey_.floor;
      bool kept = choice_.calls.contains(at);
      if (call.as<BeginEvent>()) {
        markers.push_back(kept);
      } else if (call.as<EndEvent>() && !markers.empty()) {
        kept = markers.back();
        markers.pop_back();
      } else if (call.as<EndRenderPass>()) {
        kept = std::exchange(in_render_pass, false);
      } else if (call.as<Barrier>()) {
        kept = on_offer;
      } else if (const auto* barriers = call.as<ResourceBarrier>()) {
        if (on_offer) add_barriers(*barriers, at.index);
        continue;
      }
      if (!kept) continue;

      const auto* reset = call.as<Reset>();
      open_list(at.index, reset ? reset->pInitialState : nullptr);
      if (reset) continue;
      for (const api::Call& view : its_views) put(view, at.index);
      if (const auto* pass = call.as<BeginRenderPass>()) {
        encode_alone(out_, *pass, !on_offer, !ends_render_pass(calls.subspan(i)));
        result.origins.push_back(at.index);
        in_render_pass = true;
      } else {
        put(call, at.index);
      }
      worked_ = true;
    }
    if (result.origins.size() == origins_before) return;
    const uint32_t last = result.origins.back();
    if (in_render_pass) add(EndRenderPass{}, last);
    for (auto open = std::ranges::count(markers, true); open > 0; --open) add(EndEvent{}, last);
    add(Close{}, last);
    result.lists.push_back({id, out_.copy()});
  }

  KeptCalls result;

 private:
  void put(const api::Call& call, uint32_t origin) {
    out_.put_bytes(call.bytes);
    result.origins.push_back(origin);
  }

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
        const auto move = [&](auto from, auto to, D3D12_RESOURCE_BARRIER_FLAGS flags) {
          if (from == to) return;
          barriers.push_back(
              {.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
               .Flags = flags,
               .Transition = {api::pointer_for<ID3D12Resource>(id), index, from, to}});
        };
        if (!now.promoted)
          move(D3D12_RESOURCE_STATE_COMMON, now.state, D3D12_RESOURCE_BARRIER_FLAG_NONE);
        if (now.splitting) move(now.state, now.split_to, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
      }
    }
    return barriers;
  }

  void add_barriers(const ResourceBarrier& call, uint32_t origin) {
    const auto is_kept = [&](const ID3D12Resource* resource) {
      return choice_.resources.contains(api::id_of(resource));
    };
    std::vector<D3D12_RESOURCE_BARRIER> kept;
    for (auto each : std::span(call.pBarriers, call.pBarriers ? call.NumBarriers : 0)) {
      bool keeps = false;
      if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) {
        keeps = is_kept(each.Transition.pResource);
      } else if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_UAV) {
        keeps = worked_ && (!each.UAV.pResource || is_kept(each.UAV.pResource));
        worked_ &= each.UAV.pResource != nullptr;
      } else {
        auto& [before, after] = each.Aliasing;
        keeps = !after || is_kept(after);
        if (!is_kept(before)) before = nullptr;
      }
      if (keeps) kept.push_back(each);
    }
    if (kept.empty()) return;
    open_list(origin);
    add(kept, origin);
  }

  uint32_t step_;
  const Survey& survey_;
  const Choice& choice_;
  ByteWriter out_;
  bool worked_ = false;  // Since the last barrier on all UAVs.
};

// Gives each list that has any of the first `count` calls, with its first call's number.
void for_each_list(const records::Submission& submission, uint64_t count, auto visitor) {
  uint32_t first = 0;
  for (const records::List& list : submission.lists) {
    if (first >= count) return;
    api::Arena arena;
    api::Translator untranslated;
    std::vector<api::Call> calls = decode_tape(list.calls, arena, untranslated);
    calls.resize(std::min<uint64_t>(calls.size(), count - first));
    visitor(list.id, calls, first);
    first += calls.size();
  }
}

}  // namespace

records::Submission first_calls(const records::Submission& submission, uint32_t calls) {
  records::Submission result{submission.queue, {}, submission.plan};
  for_each_list(submission, calls, [&](ObjectId id, const auto& kept, uint32_t first) {
    result.lists.push_back({id, closed(kept, first + kept.size() == calls)});
  });
  std::erase_if(result.plan.copies, [&](const Copy& copy) { return copy.after >= calls; });
  std::erase_if(result.plan.cuts, [&](const Cut& cut) { return cut.after >= calls; });
  std::erase_if(result.plan.unreplayable, [&](uint32_t call) { return call >= calls; });
  return result;
}

KeptCalls kept_calls(const records::Submission& submission, uint32_t step, const Survey& survey,
                     const Choice& choice) {
  Keeper keeper(step, survey, choice);
  const uint64_t count = step == survey.last.step ? survey.last.index + uint64_t{1} : UINT64_MAX;
  for_each_list(submission, count, std::bind_front(&Keeper::add_list, &keeper));
  return std::move(keeper.result);
}

}  // namespace fp::cutting
