#include "d3d12/check/call_check.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/check/aliasing_check.h"
#include "d3d12/check/descriptor_check.h"
#include "d3d12/check/fence_check.h"
#include "d3d12/check/state_check.h"
#include "d3d12/check/uav_check.h"
#include "d3d12/timeline/named_accesses.h"
#include "d3d12/timeline/render_pass.h"

namespace fp {
namespace {

using api::id_of;
using namespace api::list;

using RootSites = std::array<EventSite, D3D12_MAX_ROOT_COST>;

template <class... Setters>
void note_setter(RootSites& sites, const api::Call& call, EventSite at) {
  const auto note = [&](const auto* setter) {
    if (setter && setter->RootParameterIndex < sites.size()) sites[setter->RootParameterIndex] = at;
  };
  (note(call.as<Setters>()), ...);
}

bool does_nothing(const api::Call& call) {
  if (const auto* draw = call.as<DrawInstanced>()) {
    return draw->VertexCountPerInstance == 0 || draw->InstanceCount == 0;
  }
  if (const auto* draw = call.as<DrawIndexedInstanced>()) {
    return draw->IndexCountPerInstance == 0 || draw->InstanceCount == 0;
  }
  const auto* groups = call.as<Dispatch>();
  return groups && (groups->ThreadGroupCountX == 0 || groups->ThreadGroupCountY == 0 ||
                    groups->ThreadGroupCountZ == 0);
}

bool sets_root_views(const D3D12_INDIRECT_ARGUMENT_DESC& argument) {
  return argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW ||
         argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW ||
         argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW;
}

bool names_by_address(const api::Call& call) {
  return call.as<WriteBufferImmediate>() || call.as<BuildRaytracingAccelerationStructure>() ||
         call.as<CopyRaytracingAccelerationStructure>() ||
         call.as<EmitRaytracingAccelerationStructurePostbuildInfo>() || call.as<DispatchRays>() ||
         call.as<DispatchGraph>();
}

struct CheckedList {
  Bindings bindings;
  RootSites graphics_sites;
  RootSites compute_sites;
  std::vector<Descriptor> targets;
  EventSite targets_site;
  bool predicated = false;
};

class CallWalk {
 public:
  CallWalk(Recording& recording, bool has_enhanced_barriers, const CheckFilter& filter,
           Findings& findings)
      : filter_(filter),
        objects_(recording),
        descriptors_(objects_, findings),
        states_(objects_, findings, has_enhanced_barriers),
        uavs_(findings),
        aliasing_(objects_, findings),
        fences_(findings) {}

  void follow(const Step& step) {
    step.visit([&](const auto& record) {
      if constexpr (requires { descriptors_.see(record); }) descriptors_.see(record);
      if constexpr (requires { objects_.add(record); }) objects_.add(record);
      if constexpr (requires { record.queue; }) objects_.use_queue(queue_ = record.queue);
      if constexpr (requires { take(record, step); }) take(record, step);
    });
  }

  CheckedCalls result;

 private:
  EventSite site(int64_t event) const { return {event, !filter_.limits_events()}; }

  void take(const records::Restart&, const Step&) {
    states_.restart();
    aliasing_.restart();
    fences_.restart();
  }

  void take(const records::Missed& missed, const Step&) { note_gap(missed.gap); }

  void note_gap(const Gap& gap) {
    if (gap.kind == GapKind::UnmetWait) fences_.doubt();
    if (gap.kind == GapKind::UnmetWait || gap.kind == GapKind::ForeignList) states_.doubt();
  }

  void take(const records::QueueCall& record, const Step& step) {
    api::Arena arena;
    ByteReader in(record.call);
    const api::Call call = api::decode(in, arena, untranslated_);
    if (const auto* signal = call.as<api::queue::Signal>()) {
      fences_.signal(queue_, id_of(signal->pFence), signal->Value, step.events.at(0));
    } else if (const auto* wait = call.as<api::queue::Wait>()) {
      fences_.wait(queue_, id_of(wait->pFence), wait->Value);
    }
  }

  void take(const records::Present& present, const Step& step) {
    const EventSite at = site(step.events.at(0));
    if (TrackedResource* image = objects_.resource(present.back_buffer)) {
      states_.present(*image, at);
      fences_.use(queue_, {image, {0, 1}}, at);
    }
    fences_.present(queue_, at.event);
  }

  void take(const records::Submission& submission, const Step& step) {
    if (step.events.empty()) return;
    for (const Gap& gap : submission.plan.gaps) note_gap(gap);
    states_.start_submission(objects_.queue_type(queue_));
    aliasing_.start_submission(step.events.front());
    const std::set uncaptured(submission.plan.unreplayable.begin(),
                              submission.plan.unreplayable.end());
    uint32_t number = 0;
    api::Arena arena;
    for (const records::List& list : submission.lists) {
      list_ = {};
      std::vector<Descriptor> views;
      for (ByteReader in(list.calls); !in.done(); arena.release(), ++number) {
        const api::Call call = api::decode(in, arena, untranslated_);
        if (const auto* view = call.as<api::View>()) {
          views.push_back(view->descriptor);
          continue;
        }
        if (!uncaptured.contains(number)) run(call, views, site(step.events.at(number)));
        views.clear();
      }
    }
    // A queue finishes each submission, and flushes its caches, before it starts the next.
    states_.end_submission();
    uavs_.barrier(ObjectId::None);
  }

  void run(const api::Call& call, const std::vector<Descriptor>& views, EventSite at) {
    bind(call, views, at);
    if (const auto* legacy = call.as<ResourceBarrier>(); legacy && legacy->pBarriers) {
      for (const auto& each : std::span(legacy->pBarriers, legacy->NumBarriers)) barrier(each, at);
    } else if (const auto* modern = call.as<Barrier>(); modern && modern->pBarrierGroups) {
      for (const auto& group : std::span(modern->pBarrierGroups, modern->NumBarrierGroups)) {
        enhanced_barriers(group, at);
      }
    }

    std::vector<Touch> touches = named_touches(call, views, at);
    const api::CommandKind kind = api::command_kind(call.id);
    if (const auto* indirect = call.as<ExecuteIndirect>()) {
      const CommandSignatureInfo* layout =
          objects_.command_signature(id_of(indirect->pCommandSignature));
      if (layout) {
        // What the records set is not what was bound, and is unset afterwards.
        list_.bindings.apply(*layout, {});
        add_action(call, layout->draws, layout, at, touches);
      }
    } else if (kind == api::CommandKind::Draw || kind == api::CommandKind::Dispatch) {
      if (!does_nothing(call)) add_action(call, kind == api::CommandKind::Draw, {}, at, touches);
    }

    uavs_.use(touches, at);
    for (const Touch& touch : touches) {
      states_.use(touch, at);
      aliasing_.use(touch, at);
      fences_.use(queue_, touch, at);
    }
  }

  void bind(const api::Call& call, const std::vector<Descriptor>& views, EventSite at) {
    Bindings& bindings = list_.bindings;
    const std::pair before(bindings.graphics.signature, bindings.compute.signature);
    bindings.apply(call);
    if (bindings.graphics.signature != before.first) list_.graphics_sites = {};
    if (bindings.compute.signature != before.second) list_.compute_sites = {};
    note_setter<SetGraphicsRootDescriptorTable, SetGraphicsRootConstantBufferView,
                SetGraphicsRootShaderResourceView, SetGraphicsRootUnorderedAccessView>(
        list_.graphics_sites, call, at);
    note_setter<SetComputeRootDescriptorTable, SetComputeRootConstantBufferView,
                SetComputeRootShaderResourceView, SetComputeRootUnorderedAccessView>(
        list_.compute_sites, call, at);
    if (call.as<OMSetRenderTargets>() || call.as<BeginRenderPass>() || call.as<EndRenderPass>() ||
        call.as<ClearState>()) {
      list_.targets = call.as<BeginRenderPass>() ? bound_views(call, views) : views;
      list_.targets_site = at;
    }
    if (call.as<ClearState>()) list_.predicated = false;
    if (const auto* predicate = call.as<SetPredication>()) list_.predicated = predicate->pBuffer;
  }

  std::vector<Touch> named_touches(const api::Call& call, const std::vector<Descriptor>& views,
                                   EventSite at) {
    std::vector<Touch> touches;
    // The image needs its state at the draws, not where it is set.
    if (call.as<RSSetShadingRateImage>()) return touches;
    if (!call.as<OMSetRenderTargets>() && !call.as<BeginRenderPass>()) {
      for (const Descriptor& view : views) descriptors_.check_view(view, at, {});
    }
    Accesses named(objects_);
    add_named_accesses(call, views, named);
    // An acceleration structure's buffer has no state to keep.
    for (Access& access : named.all()) {
      if (access.is_structure()) access.use.state = D3D12_RESOURCE_STATE_COMMON;
    }
    if (names_by_address(call)) {
      descriptors_.add_by_address(named.all(), touches);
    } else {
      add_touches(named.all(), touches);
    }
    const auto* resolve = call.as<ResolveSubresourceRegion>();
    if (resolve && resolve->pSrcResource == resolve->pDstResource) {
      // A resolve in place leaves the subresource in one of the two states.
      for (Touch& touch : touches) touch.use.state = D3D12_RESOURCE_STATE_COMMON;
    }
    for (Touch& touch : touches) {
      touch.exact = call.as<CopyBufferRegion>() || call.as<CopyResource>();
    }
    return touches;
  }

  // Says in `at` whether the filter chooses it.
  void add_action(const api::Call& call, bool draws, const CommandSignatureInfo* indirect,
                  EventSite& at, std::vector<Touch>& touches) {
    const PipelineInfo* pipeline = list_.bindings.pipeline_in(objects_);
    const auto any_shader = [&](auto matches) {
      return pipeline && std::ranges::any_of(pipeline->shaders, matches);
    };
    at.chosen = !(draws && filter_.compute_only) &&
                (filter_.shaders.empty() ||
                 any_shader([&](const auto& shader) { return filter_.allows(shader->hash); }));

    const bool runs = !indirect && !list_.predicated;
    const bool whole =
        !(indirect && std::ranges::any_of(indirect->arguments, sets_root_views)) &&
        descriptors_.add_shaders(
            {list_.bindings, draws, runs, at, draws ? list_.graphics_sites : list_.compute_sites},
            touches);
    if (at.chosen) result.chosen.push_back(at.event);
    if (at.chosen && !whole) ++result.in_part;
    if (!draws) return;
    const bool paints =
        any_shader([](const auto& shader) { return shader->info.stage == Stage::Pixel; });
    if (paints) add_colour_targets(runs, at, touches);
    add_depth_target(at, touches);
    if (!call.as<DispatchMesh>()) add_geometry(runs && call.as<DrawIndexedInstanced>(), touches);
  }

  void add_colour_targets(bool runs, EventSite at, std::vector<Touch>& touches) {
    Accesses targets(objects_);
    for (const Descriptor& view : list_.targets) {
      if (view.kind != DescriptorKind::Rtv) continue;
      descriptors_.check_view(view, at, list_.targets_site);
      targets.add_view(view, {D3D12_RESOURCE_STATE_RENDER_TARGET, true,
                              runs ? Certainty::Declared : Certainty::Indexed});
    }
    add_touches(targets.all(), touches);
  }

  // The pipeline may write each plane, only test it, or leave it alone.
  void add_depth_target(EventSite at, std::vector<Touch>& touches) {
    Accesses planes(objects_);
    for (const Descriptor& view : list_.targets) {
      if (view.kind != DescriptorKind::Dsv) continue;
      descriptors_.check_view(view, at, list_.targets_site);
      planes.add_view(view, target_use(view));
    }
    for (Access& plane : planes.all()) {
      const auto now = plane.resource->state.subresources[plane.region.subresource].state;
      plane.use = {D3D12_RESOURCE_STATE_DEPTH_READ,
                   plane.use.writes && now == D3D12_RESOURCE_STATE_DEPTH_WRITE, Certainty::Indexed};
    }
    add_touches(planes.all(), touches);
  }

  void add_geometry(bool indexed, std::vector<Touch>& touches) {
    const Bindings& bindings = list_.bindings;
    Accesses buffers(objects_);
    for (const auto& view : bindings.vertices) {
      buffers.add_address(
          view.BufferLocation, view.SizeInBytes,
          {D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER, false, Certainty::Indexed});
    }
    if (indexed) {
      buffers.add_address(bindings.indices.BufferLocation, bindings.indices.SizeInBytes,
                          {D3D12_RESOURCE_STATE_INDEX_BUFFER});
    }
    const PipelineInfo* pipeline = objects_.pipeline(bindings.pipeline);
    if (pipeline && pipeline->streams_output) {
      for (const auto& view : bindings.streams) {
        buffers.add_address(view.BufferLocation, view.SizeInBytes,
                            {D3D12_RESOURCE_STATE_STREAM_OUT, true, Certainty::Indexed});
      }
    }
    descriptors_.add_by_address(buffers.all(), touches);
  }

  void barrier(const D3D12_RESOURCE_BARRIER& barrier, EventSite at) {
    if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_UAV) {
      uavs_.barrier(id_of(barrier.UAV.pResource));
    } else if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_ALIASING) {
      const ObjectId before = id_of(barrier.Aliasing.pResourceBefore);
      const ObjectId after = id_of(barrier.Aliasing.pResourceAfter);
      aliasing_.barrier(before, after, at.event);
      uavs_.barrier(before);
      uavs_.barrier(after);
    } else if (TrackedResource* resource = objects_.resource(id_of(barrier.Transition.pResource))) {
      const Range range = subresources_named(*resource, barrier.Transition.Subresource);
      if (range.first == range.end) return;
      states_.transition(*resource, barrier, at);
      uavs_.transition(*resource, range);
      // It may change how a texture lies in memory.
      if (!always_decays(resource->info)) {
        fences_.use(queue_, {resource, range, {.writes = true}}, at);
      }
    }
  }

  // Their scopes are not checked, so each counts as a barrier that is wide enough.
  void enhanced_barriers(const D3D12_BARRIER_GROUP& group, EventSite at) {
    uavs_.barrier(ObjectId::None);
    aliasing_.barrier(ObjectId::None, ObjectId::None, at.event);
    const auto exempt = [&](const auto* barriers) {
      for (uint32_t i = 0; barriers && i < group.NumBarriers; ++i) {
        states_.enhanced_barrier(id_of(barriers[i].pResource));
      }
    };
    if (group.Type == D3D12_BARRIER_TYPE_TEXTURE) exempt(group.pTextureBarriers);
    if (group.Type == D3D12_BARRIER_TYPE_BUFFER) exempt(group.pBufferBarriers);
    if (group.Type == D3D12_BARRIER_TYPE_GLOBAL) states_.doubt();
  }

  const CheckFilter& filter_;
  RecordedObjects objects_;
  DescriptorCheck descriptors_;
  StateCheck states_;
  UavCheck uavs_;
  AliasingCheck aliasing_;
  FenceCheck fences_;
  api::Translator untranslated_;
  ObjectId queue_ = ObjectId::None;
  CheckedList list_;
};

}  // namespace

CheckedCalls check_calls(Recording& recording, bool has_enhanced_barriers,
                         const CheckFilter& filter, Findings& findings) {
  CallWalk walk(recording, has_enhanced_barriers, filter, findings);
  while (const std::optional<Step> step = recording.next()) walk.follow(*step);
  return std::move(walk.result);
}

}  // namespace fp
