// Barriers, queries, predicates and markers, and the calls of a queue.
#include "d3d12/interpret/meanings.h"
#include "d3d12/interpret/resource_states.h"

namespace fp {
namespace {

using api::id_of;
using namespace api::list;

uint64_t query_bytes(D3D12_QUERY_TYPE type) {
  switch (type) {
    case D3D12_QUERY_TYPE_PIPELINE_STATISTICS: return sizeof(D3D12_QUERY_DATA_PIPELINE_STATISTICS);
    case D3D12_QUERY_TYPE_PIPELINE_STATISTICS1:
      return sizeof(D3D12_QUERY_DATA_PIPELINE_STATISTICS1);
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM0:
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM1:
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM2:
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM3: return sizeof(D3D12_QUERY_DATA_SO_STATISTICS);
    default: return sizeof(uint64_t);
  }
}

// One that began in an earlier submission is not in the scope.
void follow_split(Scope& scope, ObjectId resource, uint32_t subresource, bool begins) {
  begins ? void(scope.split_barriers.emplace(resource, subresource))
         : void(scope.split_barriers.erase({resource, subresource}));
}

void add_barrier(const Transition& barrier, Action& action) {
  action.barriers.emplace_back(barrier);
  if (!barrier.begins && action.scope.split_barriers.empty()) return;
  const TrackedResource* resource = action.objects().resource(barrier.resource);
  const Range range =
      resource && !has_fixed_state(*resource) ? subresources_in(barrier, *resource) : Range{};
  for (auto index = range.first; index < range.end; ++index)
    follow_split(action.scope, barrier.resource, index, barrier.begins);
}

void add_barrier(const D3D12_TEXTURE_BARRIER& barrier, Action& action) {
  action.barriers.emplace_back(barrier);
  const bool begins = layouts_after(barrier).splitting();
  if (only_flushes(barrier) || (!begins && action.scope.split_barriers.empty())) return;
  const TrackedResource* texture = action.objects().resource(id_of(barrier.pResource));
  if (!texture || always_decays(texture->info)) return;
  for (const uint32_t index : subresources_in(barrier, texture->info.desc))
    follow_split(action.scope, texture->info.id, index, begins);
}

void on_queries(Action& action, ActionKind kind, const auto& call, uint64_t first,
                uint64_t count = 1) {
  action.kind = kind;
  action.queries = {id_of(call.pQueryHeap), call.Type, {first, first + count}};
}

void marks(Action& action, ActionKind kind, const auto& call) {
  action.kind = kind;
  action.marker_metadata = call.Metadata;
  action.marker_data = view_bytes(call.pData, call.Size);
}

void on_fence(Action& action, ActionKind kind, const auto& call) {
  action.kind = kind;
  action.fence = id_of(call.pFence);
  action.fence_value = call.Value;
}

}  // namespace

void interpret(const ResourceBarrier& call, Action& action) {
  action.kind = ActionKind::Barrier;
  for (const D3D12_RESOURCE_BARRIER& each : elements(call.pBarriers, call.NumBarriers)) {
    if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) {
      const auto& [resource, subresource, before, after] = each.Transition;
      add_barrier({.resource = id_of(resource),
                   .subresource = subresource,
                   .before = before,
                   .after = after,
                   .begins = (each.Flags & D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY) != 0,
                   .ends = (each.Flags & D3D12_RESOURCE_BARRIER_FLAG_END_ONLY) != 0},
                  action);
    } else if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_ALIASING) {
      action.barriers.emplace_back(
          Aliasing{id_of(each.Aliasing.pResourceBefore), id_of(each.Aliasing.pResourceAfter)});
    } else if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_UAV) {
      action.barriers.emplace_back(UavBarrier{id_of(each.UAV.pResource)});
    }
  }
}

void interpret(const Barrier& call, Action& action) {
  action.kind = ActionKind::Barrier;
  for (const D3D12_BARRIER_GROUP& group : elements(call.pBarrierGroups, call.NumBarrierGroups)) {
    if (group.Type == D3D12_BARRIER_TYPE_TEXTURE) {
      for (const auto& each : elements(group.pTextureBarriers, group.NumBarriers))
        add_barrier(each, action);
    } else if (group.Type == D3D12_BARRIER_TYPE_BUFFER) {
      for (const auto& each : elements(group.pBufferBarriers, group.NumBarriers))
        action.barriers.emplace_back(each);
    } else if (group.Type == D3D12_BARRIER_TYPE_GLOBAL && group.NumBarriers > 0) {
      action.barriers.emplace_back(GlobalBarrier{});
    }
  }
}

void interpret(const BeginQuery& call, Action& action) {
  on_queries(action, ActionKind::BeginQuery, call, call.Index);
  action.scope.queries.push_back(action.queries);
}

void interpret(const EndQuery& call, Action& action) {
  on_queries(action, ActionKind::EndQuery, call, call.Index);
  std::erase_if(action.scope.queries, [&](const Queries& open) {
    return open.heap == action.queries.heap && open.indices == action.queries.indices;
  });
}

void interpret(const ResolveQueryData& call, Action& action) {
  on_queries(action, ActionKind::ResolveQueries, call, call.StartIndex, call.NumQueries);
  action.named.add_bytes(id_of(call.pDestinationBuffer), call.AlignedDestinationBufferOffset,
                         call.NumQueries * query_bytes(call.Type),
                         writing(Role::Query, D3D12_RESOURCE_STATE_COPY_DEST));
}

void interpret(const SetPredication& call, Action& action) {
  action.kind = ActionKind::Predicate;
  action.state.predicate = {id_of(call.pBuffer), action.number};
  action.named.add_bytes(id_of(call.pBuffer), call.AlignedBufferOffset, sizeof(uint64_t),
                         reading(Role::Predicate, D3D12_RESOURCE_STATE_PREDICATION));
}

void interpret(const BeginEvent& call, Action& action) {
  marks(action, ActionKind::BeginMarker, call);
  action.scope.markers.push_back(action.number);
}

void interpret(const EndEvent&, Action& action) {
  action.kind = ActionKind::EndMarker;
  if (!action.scope.markers.empty()) action.scope.markers.pop_back();
}

void interpret(const SetMarker& call, Action& action) {
  marks(action, ActionKind::SetMarker, call);
}

void interpret(const api::queue::BeginEvent& call, Action& action) {
  marks(action, ActionKind::BeginMarker, call);
}
void interpret(const api::queue::EndEvent&, Action& action) { action.kind = ActionKind::EndMarker; }
void interpret(const api::queue::SetMarker& call, Action& action) {
  marks(action, ActionKind::SetMarker, call);
}
void interpret(const api::queue::Signal& call, Action& action) {
  on_fence(action, ActionKind::Signal, call);
}
void interpret(const api::queue::Wait& call, Action& action) {
  on_fence(action, ActionKind::Wait, call);
}

// What these do stands in steps of their own.
void interpret(const api::queue::ExecuteCommandLists&, Action&) {}
void interpret(const api::queue::UpdateTileMappings&, Action& action) {
  action.kind = ActionKind::MapTiles;
}
void interpret(const api::queue::CopyTileMappings&, Action& action) {
  action.kind = ActionKind::MapTiles;
}

}  // namespace fp
