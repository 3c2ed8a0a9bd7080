#include "d3d12/timeline/planner.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "d3d12/api/calls.h"
#include "d3d12/timeline/bound_accesses.h"
#include "d3d12/timeline/budget.h"
#include "d3d12/timeline/build_inputs.h"
#include "d3d12/timeline/checkpoint_filter.h"
#include "d3d12/timeline/enhanced_barriers.h"
#include "d3d12/timeline/marker_text.h"
#include "d3d12/timeline/named_accesses.h"
#include "d3d12/timeline/pass_tracker.h"
#include "d3d12/timeline/record_accesses.h"
#include "d3d12/timeline/render_pass.h"
#include "d3d12/timeline/running_gpu.h"
#include "d3d12/timeline/unrun_writes.h"
#include "d3d12/timeline/views.h"
#include "d3d12/timeline/wanted_copies.h"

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

// Drawing is an error unless a plane is in a state for writing, or is a depth plane that the
// pipeline only tests.
bool can_be_drawn(const Access& target) {
  const SubresourceState now = target.resource->state.subresources[target.region.subresource];
  return target.use.writes && !now.splitting && !(now.state & D3D12_RESOURCE_STATE_DEPTH_READ);
}

// Once it takes its memory, a target must be cleared, discarded or copied to. Anything else may be
// used as it is.
bool needs_initialising(const TrackedResource& resource) {
  return resource.info.desc.Flags &
         (D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET | D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL);
}

class Walk {
 public:
  Walk(const PlanRequest& request, Objects& objects, std::vector<std::string>& markers)
      : request_(request),
        filter_(request.settings.filter),
        objects_(objects),
        markers_(markers),
        states_(objects, request.queue_type, true),
        bound_(objects),
        wanted_(objects, request.queue_type),
        unrun_(request.lists, objects) {}

  Planned run() {
    const auto has_enhanced_barrier = [](const DecodedList& list) {
      return std::ranges::contains(list.calls, CallId::ListBarrier, &api::Call::id);
    };
    if (std::ranges::any_of(request_.lists, has_enhanced_barrier)) wanted_.assign_no_states();
    for (const DecodedList& list : request_.lists) walk(list);
    place_targets();
    if (number_ > 0) wanted_.resume(number_ - 1);
    wanted_.finish(result_.plan, number_);
    drop_needless_copies();
    result_.plan.passes = passes_.passes();
    Planned last = take_part(asked_cuts_);
    states_.decay();
    return last;
  }

 private:
  Planned take_part(std::span<const uint32_t> cuts) {
    fit_budget(result_.plan, request_.settings.budget, may_cut_, states_.changes());
    add_cuts(result_.plan, cuts, states_.changes());
    for (auto& [id, use] : result_.uses) {
      use.at_start = states_.state_at_start(*objects_.resource(id));
      use.at_cut = states_.state_at_cut(*objects_.resource(id));
    }
    return std::exchange(result_, {});
  }

  // All before this call runs, so that what it wrote can be read.
  bool run_so_far() {
    if (!request_.gpu || !may_cut_now() || number_ == 0) return false;
    if (passes_.would_start()) {
      place_targets();
      passes_.end_pass();
    }
    wanted_.finish(result_.plan, number_ - 1);
    request_.gpu->run(take_part(std::array{number_ - 1}));
    states_.mark_cut();
    unrun_.clear();
    has_run_ = true;
    return true;
  }

  void walk(const DecodedList& list) {
    as_is_ = list.as_is;
    open_queries_ = 0;
    passes_.start_list();
    if (as_is_) {
      gap(GapKind::ForeignList,
          "the list gave out an interface that is not recorded, so it is copied only at its end");
      stop_copying();
    }
    for (const api::Call& call : list.calls) {
      if (unrun_.must_run_before(number_)) run_so_far();
      if (const auto* view = call.as<api::View>()) {
        views_.push_back(view->descriptor);
      } else {
        step(call);
        views_.clear();
      }
      if (as_is_ && &call == &list.calls.back()) resume_copying();
      may_cut_.push_back(may_cut_after(call));
      ++number_;
    }
  }

  // A predicate's value is kept only for the sake of other copies, and of cuts.
  void drop_needless_copies() {
    std::vector<Copy>& copies = result_.plan.copies;
    const auto reads_back = [](const Copy& copy) { return copy.kind != CopyKind::Predicate; };
    if (request_.cuts_before) std::erase_if(copies, reads_back);
    if (!has_run_ && asked_cuts_.empty() && std::ranges::none_of(copies, reads_back))
      copies.clear();
  }

  bool may_cut_now() const {
    return request_.may_wait && request_.queue_type != D3D12_COMMAND_LIST_TYPE_COPY &&
           !wanted_.deferring() && open_queries_ == 0 && !states_.in_split_barrier();
  }

  bool may_cut_after(const api::Call& call) const {
    return may_cut_now() && call.id != CallId::View && call.id != CallId::ListSetPredication;
  }

  void step(const api::Call& call) {
    bindings_.apply(call);
    states_.apply(call, number_);
    if (const char* why = why_unsupported(call, bindings_, objects_)) return skip(why);
    if (call.as<api::list::ExecuteIndirect>() || reads_records(call, objects_))
      return step_with_inputs(call);
    switch (api::command_kind(call.id)) {
      case api::CommandKind::Draw: return draw();
      case api::CommandKind::Dispatch: return dispatch();
      default: break;
    }

    Accesses named(objects_);
    add_named_accesses(call, views_, named);
    note(named.all());
    using namespace api::list;
    if (const auto* barriers = call.as<ResourceBarrier>(); barriers && barriers->pBarriers) {
      for (const auto& each : std::span(barriers->pBarriers, barriers->NumBarriers)) barrier(each);
    } else if (call.as<Barrier>()) {
      for (const D3D12_TEXTURE_BARRIER& each : enhanced_barriers(call).textures) barrier(each);
    } else if (call.as<OMSetRenderTargets>()) {
      bind_targets();
    } else if (call.as<ClearState>()) {
      passes_.clear_state();
    } else if (call.as<BeginRenderPass>()) {
      begin_render_pass(call);
    } else if (call.as<EndRenderPass>()) {
      end_render_pass();
    } else if (call.as<BuildRaytracingAccelerationStructure>() ||
               call.as<EmitRaytracingAccelerationStructurePostbuildInfo>()) {
      after_build(call, named.all());
    } else if (const auto* by_uint = call.as<ClearUnorderedAccessViewUint>()) {
      clear_uav(by_uint->ViewGPUHandleInCurrentHeap, named.all());
    } else if (const auto* by_float = call.as<ClearUnorderedAccessViewFloat>()) {
      clear_uav(by_float->ViewGPUHandleInCurrentHeap, named.all());
    } else if (call.as<DiscardResource>()) {
      keep_contents(CopyKind::Undefined, named.all());
    } else if (call.as<ResolveQueryData>()) {
      keep_contents(CopyKind::Query, named.all());
    } else if (call.as<SetPredication>() && !named.all().empty() && !wanted_.deferring()) {
      if (const auto copy = copy_of_predicate(named.all()[0], request_.queue_type)) {
        wanted_.add(copy, number_);
      }
    } else if (call.as<BeginQuery>()) {
      ++open_queries_;
    } else if (const auto* query = call.as<EndQuery>()) {
      if (query->Type != D3D12_QUERY_TYPE_TIMESTAMP && open_queries_ > 0) --open_queries_;
    } else if (const auto* marker = call.as<BeginEvent>()) {
      markers_.push_back(marker_text(marker->Metadata, view_bytes(marker->pData, marker->Size)));
    } else if (call.as<EndEvent>() && !markers_.empty()) {
      markers_.pop_back();
    }
  }

  void gap(GapKind kind, std::string reason, ObjectId resource = ObjectId::None) {
    wanted_.add(std::unexpected(Gap{kind, 0, resource, std::move(reason)}), number_);
  }

  void skip(std::string reason) {
    gap(GapKind::Unsupported, std::move(reason));
    list_once(result_.plan.unreplayable);
  }

  void list_once(std::vector<uint32_t>& calls) const {
    if (calls.empty() || calls.back() != number_) calls.push_back(number_);
  }

  void note_structure(const Access& access) {
    list_once(result_.plan.addressed);
    if (!request_.gpu) return skip("acceleration structures are not followed here");
    if (access.use.writes) return request_.gpu->makes_structure(access.address());
    const std::optional<std::string> why = request_.gpu->bring_structure(access.address());
    // A slot of an unbounded table may be stale.
    if (!why || (why->empty() && access.use.certainty == Certainty::Inferred)) return;
    gap(GapKind::Unsupported,
        text("the acceleration structure at byte {} is left out: {}", access.region.first,
             why->empty() ? "no build of it was seen" : *why),
        access.region.resource);
    // A replay can leave out an instance, or trace against nothing, but not copy from nothing.
    if (!access.use.shader && access.use.certainty == Certainty::Declared)
      list_once(result_.plan.unreplayable);
  }

  void note_use(const Access& access) {
    if (access.is_structure()) return note_structure(access);
    unrun_.add(access);
    const Region& region = access.region;
    ResourceUse& use = result_.uses[region.resource];
    use.parts.add(parts_of(access));
    use.written |= access.use.writes;
    if (access.use.certainty != Certainty::Declared) return;
    states_.use(*access.resource, region.subresource, access.use.state);
    if (access.use.writes) states_.activate(*access.resource);
  }

  // For all but a draw's own targets.
  void note(const std::vector<Access>& accesses) {
    for (const Access& access : accesses) {
      note_use(access);
      const auto state = access.resource->state.subresources[access.region.subresource].state;
      const bool stale = access.use.shader && !(state & D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
      if (access.use.writes && !stale)
        passes_.written(access.region.resource, access.region.subresource);
    }
  }

  void barrier(const D3D12_RESOURCE_BARRIER& barrier) {
    targets_changed_ = true;
    if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) {
      passes_.moved(id_of(barrier.Transition.pResource), barrier.Transition.Subresource);
    } else if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_ALIASING) {
      const auto lost = [](const Access& target) { return !target.resource->state.active; };
      if (std::ranges::any_of(passes_.drawn(), lost)) passes_.end_pass();
      const TrackedResource* after = objects_.resource(id_of(barrier.Aliasing.pResourceAfter));
      if (!after || needs_initialising(*after)) return;
      Accesses whole(objects_);
      whole.add_whole(after->info.id, {});
      keep_contents(CopyKind::Undefined, whole.all());
    }
  }

  void barrier(const D3D12_TEXTURE_BARRIER& barrier) {
    const TrackedResource* texture = objects_.resource(id_of(barrier.pResource));
    if (!texture || barrier.LayoutBefore == barrier.LayoutAfter) return;
    targets_changed_ = true;
    Accesses covered(objects_);
    for (const uint32_t index : subresources_in(barrier, texture->info.desc)) {
      passes_.moved(texture->info.id, index);
      covered.add_subresource(texture->info.id, index, {});
    }
    if (!leaves_garbage(barrier)) return;
    for (const Access& each : covered.all())
      passes_.written(texture->info.id, each.region.subresource);
    if ((barrier.Flags & D3D12_TEXTURE_BARRIER_FLAG_DISCARD) || !needs_initialising(*texture)) {
      keep_contents(CopyKind::Undefined, covered.all());
    }
  }

  // Bytes that no replay could compute again.
  void keep_contents(CopyKind kind, const std::vector<Access>& accesses) {
    for (const Access& access : accesses) {
      if (has_fixed_state(*access.resource)) continue;  // The GPU never reads what it wrote there.
      auto copy =
          copy_from(*access.resource, access.region, access.resource->state, request_.queue_type);
      if (copy) copy->kind = kind;
      wanted_.add(copy, number_);
    }
  }

  void bind_targets() {
    Accesses targets(objects_);
    for (const Descriptor& view : views_) targets.add_view(view, target_use(view));
    passes_.bind(std::move(targets.all()));
    targets_changed_ = true;
  }

  void stop_copying() {
    place_targets();
    passes_.end_pass();
    wanted_.defer();
  }

  void resume_copying() {
    place_targets();
    passes_.end_pass();
    wanted_.resume(number_);
  }

  void begin_render_pass(const api::Call& call) {
    RenderPassPlanes planes = planes_of(call, views_, objects_);
    // A pass may resume one that had other targets, whose endings have then taken place.
    if (suspends_ && !std::ranges::equal(planes.targets, render_pass_.targets, {}, &Access::region,
                                         &Access::region)) {
      apply_endings();
    }
    if (!wanted_.deferring()) stop_copying();
    suspends_ =
        call.as<api::list::BeginRenderPass>()->Flags & D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS;
    hands_planes_on_ = hands_planes_on(call);
    render_pass_ = std::move(planes);
    passes_.bind(render_pass_.targets);
    targets_changed_ = true;
    for (const Access& target : passes_.bound()) note_use(target);
  }

  void end_render_pass() {
    if (suspends_) return;
    apply_endings();
    if (!as_is_ && !hands_planes_on_) resume_copying();
  }

  void apply_endings() {
    if (!pass_.copies.empty()) {
      for (const Access& into : render_pass_.resolved) pass_.copies.push_back(copy_of_target(into));
    }
    place_targets();
    keep_contents(CopyKind::Undefined, render_pass_.discarded);
    passes_.end_pass();
    passes_.clear_state();
  }

  void step_with_inputs(const api::Call& call) {
    const auto* indirect = call.as<api::list::ExecuteIndirect>();
    const CommandSignatureInfo* signature =
        indirect ? objects_.command_signature(id_of(indirect->pCommandSignature)) : nullptr;
    if (indirect && !signature) return;
    const bool addressed = !signature || signature->holds_addresses;
    Accesses reached(objects_);
    if (addressed) reach_through_records(call, reached);

    Accesses named(objects_);
    add_named_accesses(call, {}, named);
    if (call.as<api::list::DispatchGraph>()) {
      const auto& table = bindings_.graph.NodeLocalRootArgumentsTable;
      named.add_address(table.StartAddress, table.SizeInBytes,
                        {D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE});
      scribble(bindings_.graph.BackingMemory.StartAddress);
    }
    want_inputs(named.all());
    if (addressed) note(reached.all());
    note(named.all());
    if (!addressed) return signature->draws ? draw() : dispatch();

    if (signature) bindings_.apply(*signature, {});
    if (signature && signature->draws) draw_to_targets();
    if (signature && !signature->draws) offer_cut();
    after_build(call, named.all());
    want_outputs(reached.all());
  }

  void reach_through_records(const api::Call& call, Accesses& reached) {
    const auto records =
        read_records(call, bindings_, objects_, std::bind_front(&Walk::read_now, this));
    list_once(result_.plan.addressed);
    if (!records) return skip("the call's records cannot be translated: " + records.error());
    if (const size_t lost = add_record_accesses(call, *records, bindings_, bound_, reached)) {
      gap(GapKind::Unsupported, text("{} of the addresses in the call's records lie in no buffer, "
                                     "and are replayed as null",
                                     lost));
    }
  }

  std::expected<Bytes, std::string> read_now(uint64_t address, uint64_t size) {
    Accesses found(objects_);
    found.add_address(address, size, {});
    if (!request_.gpu) return std::unexpected("they are not followed here");
    if (found.all().empty()) return std::unexpected("they lie in no buffer");
    if (unrun_.touch(found.all()[0]) && !run_so_far())
      return std::unexpected("the GPU writes them where the submission cannot be split");
    Copy copy{.kind = CopyKind::Records, .region = found.all()[0].region, .reader = number_};
    auto bytes = request_.gpu->read(copy);
    if (bytes) result_.plan.records.push_back(copy);
    return bytes;
  }

  void want_inputs(const std::vector<Access>& accesses) {
    for (const Access& access : accesses) {
      if (!request_.gpu || access.use.writes || access.is_structure() ||
          !is_chosen(CopyKind::Input, access)) {
        continue;
      }
      auto copy =
          within_limit(access, copy_of_input(*access.resource, access.region, request_.queue_type));
      if (copy) copy->reader = number_;
      wanted_.add(copy, copy ? std::max(number_, 1U) - 1 : number_);
    }
  }

  // What a driver says of a structure's size differs from one driver to the next.
  void after_build(const api::Call& call, std::vector<Access> named) {
    std::erase_if(named,
                  [](const Access& each) { return !each.use.writes || each.is_structure(); });
    keep_contents(CopyKind::Query, named);
    if (const auto* build = call.as<api::list::BuildRaytracingAccelerationStructure>())
      scribble(build->pDesc->ScratchAccelerationStructureData);
  }

  void scribble(uint64_t address) {
    if (const auto place = objects_.locate(address)) result_.scribbled.insert(place->buffer);
  }

  void clear_uav(D3D12_GPU_DESCRIPTOR_HANDLE handle, const std::vector<Access>& cleared) {
    bound_.touch_slot(bindings_, handle.ptr);
    want_outputs(cleared);
  }

  void offer_cut() {
    if (request_.cuts_before && number_ > 0 &&
        request_.cuts_before(number_, bindings_, may_cut_.back()) && may_cut_.back()) {
      asked_cuts_.push_back(number_ - 1);
    }
  }

  void dispatch() {
    offer_cut();
    Accesses reached(objects_);
    bound_.add_dispatch(bindings_, reached);
    note(reached.all());
    want_outputs(reached.all());
  }

  void draw() {
    Accesses reached(objects_);
    bound_.add_draw(bindings_, reached);
    note(reached.all());
    draw_to_targets();
    want_outputs(reached.all());
  }

  void draw_to_targets() {
    if (passes_.would_start()) {
      place_targets();
      targets_changed_ = true;
    }
    std::vector<Access> drawn;
    if (targets_changed_) {
      for (const Access& target : passes_.bound()) {
        note_use(target);
        if (can_be_drawn(target)) drawn.push_back(target);
      }
    }
    passes_.draw(number_, drawn);
    if (std::exchange(targets_changed_, false)) {
      pass_.copies.clear();
      for (const Access& target : passes_.drawn()) pass_.copies.push_back(copy_of_target(target));
    }
    const PipelineInfo* pipeline = bindings_.pipeline_in(objects_);
    bool shader_chosen = allows_shader(filter_, nullptr);
    for (size_t i = 0; pipeline && i < pipeline->shaders.size(); ++i) {
      shader_chosen |= allows_shader(filter_, pipeline->shaders[i].get());
      pass_.order_dependent |= pipeline->shaders[i]->info.order_dependent;
    }
    pass_.chosen |= shader_chosen && allows_markers(filter_, markers_);
  }

  std::expected<Copy, Gap> copy_of_target(const Access& target) const {
    const uint32_t subresource = target.region.subresource;
    auto copy =
        copy_from(*target.resource, target.region, target.resource->state, request_.queue_type);
    if (copy) copy->format = reading_format(target.resource->info.desc, subresource, target.format);
    return copy;
  }

  // The latest pass gets no more draws.
  void place_targets() {
    OpenPass pass = std::exchange(pass_, {});
    for (auto& copy : pass.copies) {
      const ObjectId resource = copy ? copy->region.resource : copy.error().resource;
      if (!pass.chosen || !allows_checkpoint(filter_, CopyKind::Target, resource, objects_))
        continue;
      if (copy) {
        copy->pass = static_cast<uint32_t>(passes_.passes().size());
        copy->order_dependent = pass.order_dependent;
      }
      wanted_.add(copy, passes_.passes().back().last);
    }
  }

  bool is_chosen(CopyKind kind, const Access& access) const {
    return allows_shader(filter_, access.use.shader) && allows_markers(filter_, markers_) &&
           allows_checkpoint(filter_, kind, access.region.resource, objects_);
  }

  std::expected<Copy, Gap> within_limit(const Access& access, std::expected<Copy, Gap> copy) const {
    const uint64_t size = shape_of(access.resource->info.desc, access.region).bytes();
    if (!copy || size <= request_.settings.output_limit) return copy;
    return std::unexpected(Gap{GapKind::OutputLimit, 0, access.region.resource,
                               text("the {} has {} bytes, and the limit is {}",
                                    kind_name(copy->kind), size, request_.settings.output_limit)});
  }

  void want_outputs(const std::vector<Access>& accesses) {
    // Two shaders, or two slots, may reach one region.
    std::map<Region, std::expected<Copy, Gap>> outputs;
    for (const Access& access : accesses) {
      if (!access.use.writes || access.is_structure() || !is_chosen(CopyKind::Output, access))
        continue;
      auto copy = copy_of_output(access, request_.queue_type);
      if (!copy) continue;
      copy = within_limit(access, *copy);
      auto& merged = outputs.try_emplace(access.region, *copy).first->second;
      if (merged && *copy) {
        merged->inferred &= (*copy)->inferred;
        merged->order_dependent |= (*copy)->order_dependent;
      }
    }
    for (const auto& [region, copy] : outputs) wanted_.add(copy, number_);
  }

  struct OpenPass {
    std::vector<std::expected<Copy, Gap>> copies;  // From the states at its latest draw.
    bool order_dependent = false;
    bool chosen = false;  // By the filter.
  };

  const PlanRequest& request_;
  const CheckpointFilter& filter_;
  Objects& objects_;
  std::vector<std::string>& markers_;
  StateTracker states_;
  Bindings bindings_;
  BoundAccesses bound_;
  PassTracker passes_;
  WantedCopies wanted_;
  UnrunWrites unrun_;
  Planned result_;  // The part that has not run.
  bool has_run_ = false;
  std::vector<bool> may_cut_;
  std::vector<uint32_t> asked_cuts_;

  uint32_t number_ = 0;
  std::vector<Descriptor> views_;
  OpenPass pass_;
  bool targets_changed_ = true;
  bool as_is_ = false;
  RenderPassPlanes render_pass_;
  bool suspends_ = false;
  bool hands_planes_on_ = false;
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
