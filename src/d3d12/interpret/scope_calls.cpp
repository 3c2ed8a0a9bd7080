// Barriers, queries, predicates and markers, and the calls of a queue.
#include "d3d12/interpret/meanings.h"

namespace fp {
namespace {

using api::id_of;
using namespace api::list;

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

void interpret(const ResourceBarrier& call, Action& action) {
  action.kind = ActionKind::Barrier;
  for (const D3D12_RESOURCE_BARRIER& each : elements(call.pBarriers, call.NumBarriers)) {
    if (each.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) {
      const auto& [resource, subresource, before, after] = each.Transition;
      action.barriers.emplace_back(
          Transition{.resource = id_of(resource),
                     .subresource = subresource,
                     .before = before,
                     .after = after,
                     .begins = (each.Flags & D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY) != 0,
                     .ends = (each.Flags & D3D12_RESOURCE_BARRIER_FLAG_END_ONLY) != 0});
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
        action.barriers.emplace_back(each);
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
  action.queries.begun_by = action.number;
  action.scope.queries.push_back(action.queries);
}

void interpret(const EndQuery& call, Action& action) {
  on_queries(action, ActionKind::EndQuery, call, call.Index);
  const auto open = std::ranges::find_if(action.scope.queries, [&](const Queries& each) {
    return each.heap == action.queries.heap && each.indices == action.queries.indices;
  });
  if (open == action.scope.queries.end()) return;
  action.queries.begun_by = open->begun_by;
  action.scope.queries.erase(open);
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
