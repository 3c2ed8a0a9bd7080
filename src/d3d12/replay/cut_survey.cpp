#include "d3d12/replay/cut_survey.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/recording/recorded_objects.h"
#include "d3d12/timeline/bound_accesses.h"
#include "d3d12/timeline/copies.h"
#include "d3d12/timeline/named_accesses.h"
#include "d3d12/timeline/needed_state.h"
#include "d3d12/timeline/planner.h"
#include "d3d12/timeline/resource_states.h"

namespace fp::cutting {
namespace {

using namespace api::list;
using api::CommandKind;

constexpr uint32_t kLargeTable = 256;

class WatchedObjects : public RecordedObjects {
 public:
  using RecordedObjects::RecordedObjects;

  Descriptor descriptor(ObjectId heap, uint32_t index) override {
    const Descriptor found = RecordedObjects::descriptor(heap, index);
    if (log && found.kind != DescriptorKind::Unwritten) log->push_back({heap, index, found});
    return found;
  }

  std::vector<records::Slot>* log = nullptr;
};

template <class... Clears>
bool clears_whole_view(const api::Call& call) {
  return ((call.as<Clears>() && call.as<Clears>()->NumRects == 0) || ...);
}

bool replaces_what_it_writes(const api::Call& call, bool predicated) {
  if (call.as<DiscardResource>() || call.as<ResolveQueryData>())
    return true;  // Bytes are put back.
  return !predicated &&
         (call.as<CopyResource>() || call.as<CopyBufferRegion>() || call.as<ResolveSubresource>() ||
          clears_whole_view<ClearRenderTargetView, ClearDepthStencilView,
                            ClearUnorderedAccessViewUint, ClearUnorderedAccessViewFloat>(call));
}

bool moves(const api::Call& call, ObjectId resource) {
  const auto* all = call.as<ResourceBarrier>();
  return all && all->pBarriers &&
         std::ranges::any_of(std::span(all->pBarriers, all->NumBarriers), [&](const auto& each) {
           return each.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION &&
                  api::id_of(each.Transition.pResource) == resource;
         });
}

class Surveyor {
 public:
  Surveyor(Recording& recording, const CutRequest& request, std::optional<Position> floor)
      : recording_(recording), request_(request), objects_(recording), wanted_floor_(floor) {}

  Survey run() {
    recording_.rewind();
    for (; !done_; ++at_.step) {
      const std::optional<Step> step = recording_.next();
      if (!step) {
        bad_input("event {} is no draw or dispatch of this capture; `frameproof draws` lists them",
                  std::to_underlying(request_.last));
      }
      objects_.follow(*step);
      step->visit([&](const auto& record) { see(record, *step); });
    }
    return std::move(result_);
  }

  // Set if the chosen call's predicate was read from a buffer that has changed since.
  std::optional<Position> earlier_floor;

 private:
  struct ListState {
    Bindings bindings;
    NeededState needed;
    std::vector<Descriptor> views;
    std::vector<Access> targets;
    ObjectId predicate = ObjectId::None;
    Position predicate_set;
    bool predicate_changed = false;
  };

  void see(const auto&, const Step&) {}
  void see(const records::Restart&, const Step&) { result_ = {.start = at_.step + 1}; }
  void see(const records::Resource& record, const Step&) {
    result_.resources[record.info.id] = record.info;
  }

  void see(const records::Contents& record, const Step&) {
    at_.index = 0;
    for (const Gap& gap : record.plan.gaps) result_.gaps.push_back({at_, gap});
    for (const Copy& copy : record.plan.copies) {
      add_copy(Work::Kind::Contents, copy);
      ++at_.index;
    }
  }

  void see(const records::Submission& record, const Step& step) {
    plan_ = &record.plan;
    type_ = objects_.queue_type(record.queue);
    states_.emplace(objects_, type_, false);
    start_sharing();
    at_.index = 0;
    for (const records::List& list : record.lists) {
      list_ = {};
      api::Arena arena;
      api::Translator untranslated;
      for (const api::Call& call : decode_tape(list.calls, arena, untranslated)) {
        if (const auto* view = call.as<api::View>()) {
          list_.views.push_back(view->descriptor);
        } else {
          see_call(call, static_cast<EventId>(step.events.at(at_.index)));
          list_.views.clear();
        }
        see_copies();
        if (done_) break;
        ++at_.index;
      }
      if (done_) break;
    }
    for (const Gap& gap : record.plan.gaps) {
      // The others are about checkpoints, which the cut plans anew.
      const bool about_inputs =
          gap.resource == ObjectId::None || gap.kind == GapKind::SnapshotLimit;
      if (about_inputs && gap.call <= at_.index)
        result_.gaps.push_back({{at_.step, gap.call}, gap});
    }
    if (done_) return look_ahead(record);
    states_->decay();
  }

  void start_sharing() {
    shared_accesses_.emplace(objects_);
    shared_ = std::make_shared<Footprint>();
  }

  std::span<const Copy> copies_here() const {
    return std::ranges::equal_range(plan_->copies, at_.index, {}, &Copy::after);
  }

  void see_copies() {
    for (const Copy& copy : copies_here()) {
      if (is_checkpoint(copy.kind)) add_copy(Work::Kind::Checkpoint, copy);
    }
  }

  void add_copy(Work::Kind kind, const Copy& copy) {
    if (!objects_.resource(copy.region.resource)) return;
    result_.works.push_back({.kind = kind, .position = at_, .copy = std::make_shared<Copy>(copy)});
  }

  // The checkpoints of a render pass stand at its end, and hold if no more work comes before that.
  void look_ahead(const records::Submission& record) {
    const uint32_t last = at_.index;
    api::Arena arena;
    api::Translator untranslated;
    at_.index = 0;
    for (const records::List& list : record.lists) {
      for (ByteReader in(list.calls); !in.done(); ++at_.index, arena.release()) {
        const api::Call call = api::decode(in, arena, untranslated);
        if (at_.index <= last) continue;
        const CommandKind kind = api::command_kind(call.id);
        const bool idle = kind == CommandKind::State || kind == CommandKind::Marker ||
                          call.as<Close>() || call.as<EndQuery>() || call.as<EndRenderPass>();
        if (!idle) return;
        see_copies();
      }
    }
  }

  CommandKind kind_of(const api::Call& call) {
    const auto* indirect = call.as<ExecuteIndirect>();
    if (!indirect) return api::command_kind(call.id);
    const auto* signature = objects_.command_signature(api::id_of(indirect->pCommandSignature));
    if (!signature) return CommandKind::Other;
    return signature->draws ? CommandKind::Draw : CommandKind::Dispatch;
  }

  std::map<ObjectId, TrackedResource> live_resources() {
    std::map<ObjectId, TrackedResource> live;
    for (const auto& [id, info] : result_.resources) {
      if (const TrackedResource* resource = objects_.resource(id)) live[id] = *resource;
    }
    return live;
  }

  void see_call(const api::Call& call, EventId event) {
    const CommandKind kind = kind_of(call);
    const bool runs_shaders = kind == CommandKind::Draw || kind == CommandKind::Dispatch;
    const bool addressed = std::ranges::binary_search(plan_->addressed, at_.index);
    const bool replayable =
        !addressed && !std::ranges::binary_search(plan_->unreplayable, at_.index);
    const bool is_end = event == request_.first || event == request_.last;
    const bool chosen =
        (is_end && runs_shaders) || (kind == CommandKind::Draw && replayable &&
                                     event > request_.first && event < request_.last);
    if (addressed && (is_end || (kind == CommandKind::Draw && event > request_.first))) {
      bad_input(
          "event {} ({}) finds addresses in buffers or uses an acceleration structure, and cannot "
          "be cut",
          std::to_underlying(event), api::call_name(call.id));
    }
    if (addressed && request_.with_dependencies) {
      result_.gaps.push_back(
          {at_,
           {GapKind::Unsupported, 0, ObjectId::None,
            text("event {} ({}) is left out, since a cut cannot follow its addresses",
                 std::to_underlying(event), api::call_name(call.id))}});
    }
    if (chosen && !replayable) {
      bad_input("event {} ({}) cannot be replayed, so it cannot be cut; see the capture's gaps",
                std::to_underlying(event), api::call_name(call.id));
    }
    if (is_end && !chosen) {
      bad_input(
          "event {} is {}, and only a draw or a dispatch can be cut; `frameproof draws` "
          "lists them",
          std::to_underlying(event), api::call_name(call.id));
    }
    if (event == request_.first) result_.first = at_;
    if (!request_.with_dependencies && !result_.floor &&
        (event == request_.first || at_ == wanted_floor_)) {
      if (list_.predicate_changed && event == request_.first) earlier_floor = list_.predicate_set;
      result_.floor = at_;
      result_.at_floor = live_resources();
      start_sharing();
    }

    list_.bindings.apply(call);
    states_->apply(call, at_.index);
    if (replayable) add_work(call, kind, chosen);
    list_.needed.see(call, at_.index);
    if (event != request_.last) return;
    result_.last = at_;
    result_.at_end = live_resources();
    done_ = true;
  }

  void add_work(const api::Call& call, CommandKind kind, bool chosen) {
    Work work{.position = at_, .chosen = chosen};
    Accesses accesses(objects_);
    add_named_accesses(call, list_.views, accesses);
    follow_list(call, accesses);
    objects_.log = &work.own.slots;
    if (kind == CommandKind::Draw || kind == CommandKind::Dispatch) {
      add_bound(call, kind == CommandKind::Draw, accesses, work);
    } else if (const auto* by_uint = call.as<ClearUnorderedAccessViewUint>()) {
      add_uav_clear(by_uint->ViewGPUHandleInCurrentHeap, work);
    } else if (const auto* by_float = call.as<ClearUnorderedAccessViewFloat>()) {
      add_uav_clear(by_float->ViewGPUHandleInCurrentHeap, work);
    } else if (!call.as<SetPredication>() && !call.as<ResourceBarrier>()) {
      work.state = list_.needed.for_any_call();
    }
    objects_.log = nullptr;

    const bool replaces = replaces_what_it_writes(call, list_.predicate != ObjectId::None);
    const bool is_state = kind == CommandKind::State || call.as<SetPredication>();
    for (const Access& access : accesses.all()) {
      if (access.use.certainty == Certainty::Declared) {
        states_->use(*access.resource, access.region.subresource, access.use.state);
        if (access.use.writes) states_->activate(*access.resource);
      }
      const bool stale = access.use.shader && access.use.writes && !copy_of_output(access, type_);
      const bool writes = access.use.writes && !stale;
      list_.predicate_changed |= writes && access.region.resource == list_.predicate;
      if (writes || is_state || is_on_offer())
        work.own.touches.push_back({access.region, writes, writes && replaces});
      if (work.shared && access.use.shader && !access.use.writes) {
        shared_->touches.push_back(work.own.touches.back());
        work.own.touches.pop_back();
      }
    }
    const bool is_barrier = call.as<ResourceBarrier>() || call.as<Barrier>();
    for (const Copy& copy : is_barrier ? copies_here() : std::span<const Copy>()) {
      if (copy.kind == CopyKind::Undefined && objects_.resource(copy.region.resource))
        work.own.touches.push_back({copy.region, true, true});
    }
    if (chosen || !work.own.touches.empty()) result_.works.push_back(std::move(work));
  }

  bool is_on_offer() const { return request_.with_dependencies || result_.floor; }

  void follow_list(const api::Call& call, Accesses& named) {
    if (call.as<OMSetRenderTargets>() || call.as<BeginRenderPass>()) {
      Accesses targets(objects_);
      for (const Descriptor& view : list_.views) targets.add_view(view, target_use(view));
      list_.targets = std::move(targets.all());
      if (call.as<BeginRenderPass>()) add_targets(named);
    } else if (call.as<EndRenderPass>() || call.as<ClearState>()) {
      list_.targets.clear();
    }
    if (const auto* set = call.as<SetPredication>(); set || call.as<ClearState>()) {
      list_.predicate = set ? api::id_of(set->pBuffer) : ObjectId::None;
      list_.predicate_set = at_;
      list_.predicate_changed = false;
    }
    list_.predicate_changed |= list_.predicate != ObjectId::None && moves(call, list_.predicate);
  }

  void add_targets(Accesses& out) const {
    out.all().insert(out.all().end(), list_.targets.begin(), list_.targets.end());
  }

  void add_uav_clear(D3D12_GPU_DESCRIPTOR_HANDLE handle, Work& work) {
    shared_accesses_->touch_slot(list_.bindings, handle.ptr);
    work.state = list_.needed.for_uav_clear();
  }

  void add_bound(const api::Call& call, bool draws, Accesses& out, Work& work) {
    Bindings bindings = list_.bindings;
    const bool indexed = call.as<DrawIndexedInstanced>() || call.as<ExecuteIndirect>();
    if (!indexed) bindings.indices = {};
    const auto add_through = [&](BoundAccesses& bound) {
      draws ? bound.add_draw(bindings, out) : bound.add_dispatch(bindings, out);
      if (draws) add_targets(out);
    };
    if (!is_on_offer()) {
      objects_.log = nullptr;
      return add_through(*shared_accesses_);
    }

    const PipelineInfo* pipeline = objects_.pipeline(bindings.pipeline);
    const RootSignature* signature =
        objects_.root_signature((draws ? bindings.graphics : bindings.compute).signature);
    std::vector<Reach> reaches;
    if (pipeline && signature) {
      reaches = reach_of(*pipeline, *signature);
    } else {
      for (uint32_t each = 0; each < D3D12_MAX_ROOT_COST; ++each) reaches.push_back({each});
    }
    const bool indexes_heaps =
        pipeline && std::ranges::any_of(pipeline->shaders,
                                        [](const auto& each) { return each->info.indexes_heaps; });
    work.state = draws ? list_.needed.for_draw(reaches, indexes_heaps, indexed,
                                               pipeline && pipeline->streams_output)
                       : list_.needed.for_dispatch(reaches, indexes_heaps);
    if (indexes_heaps ||
        std::ranges::any_of(reaches, [](const Reach& each) { return each.count > kLargeTable; })) {
      work.shared = shared_;
      objects_.log = &shared_->slots;
      return add_through(*shared_accesses_);
    }
    BoundAccesses own(objects_);
    add_through(own);
  }

  Recording& recording_;
  const CutRequest& request_;
  WatchedObjects objects_;
  std::optional<Position> wanted_floor_;
  Survey result_;
  Position at_;
  bool done_ = false;

  const Plan* plan_ = nullptr;
  D3D12_COMMAND_LIST_TYPE type_{};
  std::optional<StateTracker> states_;
  std::optional<BoundAccesses> shared_accesses_;
  std::shared_ptr<Footprint> shared_;
  ListState list_;
};

}  // namespace

Survey survey_for_cut(Recording& recording, const CutRequest& request) {
  Surveyor surveyor(recording, request, std::nullopt);
  Survey survey = surveyor.run();
  if (surveyor.earlier_floor) survey = Surveyor(recording, request, surveyor.earlier_floor).run();
  if (request.first > request.last || survey.first.step != survey.last.step) {
    bad_input("events {} to {} are not draws of one submission", std::to_underlying(request.first),
              std::to_underlying(request.last));
  }
  return survey;
}

}  // namespace fp::cutting
