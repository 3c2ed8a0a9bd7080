#include "d3d12/timeline/planner.h"

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/budget.h"
#include "d3d12/timeline/build_inputs.h"
#include "d3d12/timeline/call_records.h"
#include "d3d12/timeline/enhanced_barriers.h"
#include "d3d12/timeline/input_planning.h"
#include "d3d12/timeline/marker_text.h"
#include "d3d12/timeline/named_accesses.h"
#include "d3d12/timeline/running_gpu.h"
#include "d3d12/timeline/target_planning.h"
#include "d3d12/timeline/transfer_planning.h"

namespace fp {
namespace {

using api::CallId;
using api::id_of;

// Null for a call that a replay can run.
const char* why_unsupported(const api::Call& call, const Bindings& bindings, Objects& objects) {
  using namespace api::list;
  if (call.as<InitializeMetaCommand>() || call.as<ExecuteMetaCommand>())
    return "a meta command belongs to one driver";
  if (const auto* copy = call.as<CopyRaytracingAccelerationStructure>();
      copy && !duplicates(copy->Mode))
    return "a serialised or decoded acceleration structure belongs to one driver";
  if (const auto* build = call.as<BuildRaytracingAccelerationStructure>();
      build && !input_ranges(build->pDesc->Inputs))
    return "the build has a type of geometry that is not known";
  const api::CommandKind kind = api::command_kind(call.id);
  const bool uses_program =
      call.as<SetProgram>() || kind == api::CommandKind::Draw || kind == api::CommandKind::Dispatch;
  if (uses_program && bindings.program && !bindings.pipeline_in(objects))
    return "the program's identifier belongs to no state object that is known";
  return nullptr;
}

class Walk {
 public:
  Walk(const PlanRequest& request, Objects& objects, std::vector<std::string>& markers)
      : at_(request, objects, markers),
        transfers_(at_),
        targets_(at_, transfers_),
        inputs_(at_, [this] { return run_so_far(); }) {}

  Planned run() {
    const auto has_enhanced_barrier = [](const DecodedList& list) {
      return std::ranges::contains(list.calls, CallId::ListBarrier, &api::Call::id);
    };
    if (std::ranges::any_of(at_.request.lists, has_enhanced_barrier)) at_.wanted.assign_no_states();
    for (const DecodedList& list : at_.request.lists) walk(list);
    targets_.place_targets();
    if (at_.number > 0) at_.wanted.resume(at_.number - 1);
    transfers_.end_part();
    at_.wanted.finish(at_.result.plan, at_.number);
    drop_needless_copies();
    at_.result.plan.passes = at_.passes.passes();
    Planned last = take_part(asked_cuts_);
    at_.states.decay();
    return last;
  }

 private:
  Planned take_part(std::span<const uint32_t> cuts) {
    fit_budget(at_.result.plan, at_.request.settings.budget, may_cut_, at_.states.changes());
    add_cuts(at_.result.plan, cuts, at_.states.changes());
    for (auto& [id, use] : at_.result.uses) {
      use.at_start = at_.states.state_at_start(*at_.objects.resource(id));
      use.at_cut = at_.states.state_at_cut(*at_.objects.resource(id));
    }
    return std::exchange(at_.result, {});
  }

  // All before this call runs, so that what it wrote can be read.
  bool run_so_far() {
    if (!at_.request.gpu || !may_cut_now() || at_.number == 0) return false;
    if (at_.passes.would_start()) {
      targets_.place_targets();
      at_.passes.end_pass();
    }
    transfers_.end_part();
    at_.wanted.finish(at_.result.plan, at_.number - 1);
    at_.request.gpu->run(take_part(std::array{at_.number - 1}));
    at_.states.mark_cut();
    at_.unrun.clear();
    has_run_ = true;
    return true;
  }

  void walk(const DecodedList& list) {
    as_is_ = list.as_is;
    open_queries_ = 0;
    at_.passes.start_list();
    if (as_is_) {
      at_.gap(
          GapKind::ForeignList,
          "the list gave out an interface that is not recorded, so it is copied only at its end");
      targets_.stop_copying();
    }
    for (const api::Call& call : list.calls) {
      if (at_.unrun.must_run_before(at_.number)) run_so_far();
      if (const auto* view = call.as<api::View>()) {
        views_.push_back(view->descriptor);
      } else {
        step(call);
        views_.clear();
      }
      if (as_is_ && &call == &list.calls.back()) targets_.resume_copying();
      may_cut_.push_back(may_cut_after(call));
      ++at_.number;
    }
  }

  // A predicate's value is kept only for the sake of other copies, and of cuts.
  void drop_needless_copies() {
    std::vector<Copy>& copies = at_.result.plan.copies;
    const auto reads_back = [](const Copy& copy) { return copy.kind != CopyKind::Predicate; };
    if (at_.request.cuts_before) std::erase_if(copies, reads_back);
    if (!has_run_ && asked_cuts_.empty() && std::ranges::none_of(copies, reads_back))
      copies.clear();
  }

  bool may_cut_now() const {
    return at_.request.may_wait && at_.request.queue_type != D3D12_COMMAND_LIST_TYPE_COPY &&
           !at_.wanted.deferring() && open_queries_ == 0 && !at_.states.in_split_barrier();
  }

  bool may_cut_after(const api::Call& call) const {
    return may_cut_now() && call.id != CallId::View && call.id != CallId::ListSetPredication;
  }

  void step(const api::Call& call) {
    at_.bindings.apply(call);
    at_.states.apply(call, at_.number);
    if (const char* why = why_unsupported(call, at_.bindings, at_.objects)) return at_.skip(why);
    if (call.as<api::list::ExecuteIndirect>() || reads_records(call, at_.objects))
      return step_with_inputs(call);
    switch (api::command_kind(call.id)) {
      case api::CommandKind::Draw: return draw();
      case api::CommandKind::Dispatch: return dispatch();
      default: break;
    }

    Accesses named(at_.objects);
    add_named_accesses(call, views_, named);
    at_.note(named.all());
    using namespace api::list;
    if (const auto* barriers = call.as<ResourceBarrier>(); barriers && barriers->pBarriers) {
      for (const auto& each : std::span(barriers->pBarriers, barriers->NumBarriers))
        targets_.barrier(each);
    } else if (call.as<Barrier>()) {
      for (const D3D12_TEXTURE_BARRIER& each : enhanced_barriers(call).textures)
        targets_.barrier(each);
    } else if (call.as<OMSetRenderTargets>()) {
      targets_.bind_targets(views_);
    } else if (call.as<ClearState>()) {
      at_.passes.clear_state();
    } else if (call.as<BeginRenderPass>()) {
      targets_.begin_render_pass(call, views_);
    } else if (call.as<EndRenderPass>()) {
      targets_.end_render_pass(as_is_);
    } else if (call.as<BuildRaytracingAccelerationStructure>() ||
               call.as<EmitRaytracingAccelerationStructurePostbuildInfo>()) {
      inputs_.after_build(call, named.all());
    } else if (const auto* by_uint = call.as<ClearUnorderedAccessViewUint>()) {
      clear_uav(by_uint->ViewGPUHandleInCurrentHeap, named.all());
    } else if (const auto* by_float = call.as<ClearUnorderedAccessViewFloat>()) {
      clear_uav(by_float->ViewGPUHandleInCurrentHeap, named.all());
    } else if (call.as<DiscardResource>()) {
      at_.keep_contents(CopyKind::Undefined, named.all());
    } else if (is_transfer(call)) {
      transfers_.want(named.all());
    } else if (const auto* resolve = call.as<ResolveQueryData>()) {
      transfers_.resolve_queries(*resolve, named.all());
    } else if (call.as<SetPredication>() && !named.all().empty() && !at_.wanted.deferring()) {
      if (const auto copy = copy_of_predicate(named.all()[0], at_.request.queue_type)) {
        at_.wanted.add(copy, at_.number);
      }
    } else if (call.as<BeginQuery>()) {
      ++open_queries_;
    } else if (const auto* query = call.as<EndQuery>()) {
      if (query->Type != D3D12_QUERY_TYPE_TIMESTAMP && open_queries_ > 0) --open_queries_;
      transfers_.end_query(*query);
    } else if (const auto* marker = call.as<BeginEvent>()) {
      at_.markers.push_back(marker_text(marker->Metadata, view_bytes(marker->pData, marker->Size)));
    } else if (call.as<EndEvent>() && !at_.markers.empty()) {
      at_.markers.pop_back();
    }
  }

  void step_with_inputs(const api::Call& call) {
    transfers_.end_runs();
    const auto* indirect = call.as<api::list::ExecuteIndirect>();
    const CommandSignatureInfo* signature =
        indirect ? at_.objects.command_signature(id_of(indirect->pCommandSignature)) : nullptr;
    if (indirect && !signature) return;
    const bool addressed = !signature || signature->holds_addresses;
    Accesses reached(at_.objects);
    if (addressed) inputs_.reach_through_records(call, reached);

    Accesses named(at_.objects);
    add_named_accesses(call, {}, named);
    if (call.as<api::list::DispatchGraph>()) {
      const auto& table = at_.bindings.graph.NodeLocalRootArgumentsTable;
      named.add_address(table.StartAddress, table.SizeInBytes,
                        {D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE});
      inputs_.scribble(at_.bindings.graph.BackingMemory.StartAddress);
    }
    inputs_.want_inputs(named.all());
    if (addressed) at_.note(reached.all());
    at_.note(named.all());
    if (!addressed) return signature->draws ? draw() : dispatch();

    if (signature) at_.bindings.apply(*signature, {});
    if (signature && signature->draws) targets_.draw_to_targets();
    if (signature && !signature->draws) offer_cut();
    inputs_.after_build(call, named.all());
    at_.want_outputs(reached.all());
  }

  void clear_uav(D3D12_GPU_DESCRIPTOR_HANDLE handle, const std::vector<Access>& cleared) {
    at_.bound.touch_slot(at_.bindings, handle.ptr);
    at_.want_outputs(cleared);
  }

  void offer_cut() {
    if (at_.request.cuts_before && at_.number > 0 &&
        at_.request.cuts_before(at_.number, at_.bindings, may_cut_.back()) && may_cut_.back()) {
      asked_cuts_.push_back(at_.number - 1);
    }
  }

  void dispatch() {
    transfers_.end_runs();
    offer_cut();
    Accesses reached(at_.objects);
    at_.bound.add_dispatch(at_.bindings, reached);
    at_.note(reached.all());
    at_.want_outputs(reached.all());
  }

  void draw() {
    transfers_.end_runs();
    Accesses reached(at_.objects);
    at_.bound.add_draw(at_.bindings, reached);
    at_.note(reached.all());
    targets_.draw_to_targets();
    at_.want_outputs(reached.all());
  }

  Planning at_;
  TransferPlanning transfers_;
  TargetPlanning targets_;
  InputPlanning inputs_;
  bool has_run_ = false;
  std::vector<bool> may_cut_;
  std::vector<uint32_t> asked_cuts_;
  std::vector<Descriptor> views_;
  bool as_is_ = false;
  uint32_t open_queries_ = 0;
};

}  // namespace

std::vector<api::Call> decode_tape(ByteView tape, api::Arena& arena, api::Translator& translator) {
  std::vector<api::Call> calls;
  for (ByteReader in(tape); !in.done();) calls.push_back(api::decode(in, arena, translator));
  return calls;
}

Range parts_of(const Access& access) {
  const Region& region = access.region;
  return is_buffer(access.resource->info.desc) ? Range{region.first, region.first + region.count}
                                               : Range{region.subresource, region.subresource + 1};
}

Planned plan_submission(const PlanRequest& request, Objects& objects,
                        std::vector<std::string>& markers) {
  return Walk(request, objects, markers).run();
}

}  // namespace fp
