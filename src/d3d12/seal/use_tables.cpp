#include "d3d12/seal/use_tables.h"

#include "d3d12/api/calls.h"
#include "d3d12/api/enum_text.h"
#include "d3d12/seal/list_state.h"
#include "d3d12/timeline/named_accesses.h"

namespace fp {
namespace {

using api::CallId;
using api::id_of;

std::string_view use_kind(CallId id) {
  switch (id) {
    case CallId::ListClearRenderTargetView:
    case CallId::ListClearDepthStencilView:
    case CallId::ListClearUnorderedAccessViewUint:
    case CallId::ListClearUnorderedAccessViewFloat: return "clear";
    case CallId::ListResolveSubresource:
    case CallId::ListResolveSubresourceRegion:
    case CallId::ListBeginRenderPass: return "resolve";
    case CallId::ListDiscardResource: return "discard";
    case CallId::ListResolveQueryData: return "query";
    case CallId::ListBuildRaytracingAccelerationStructure:
    case CallId::ListEmitRaytracingAccelerationStructurePostbuildInfo: return "build";
    case CallId::ListDispatchRays: return "shader_table";
    case CallId::ListDispatchGraph:
    case CallId::ListExecuteIndirect: return "arguments";
    case CallId::ListSetPredication: return "predicate";
    case CallId::ListWriteBufferImmediate: return "immediate";
    case CallId::ListRSSetShadingRateImage: return "shading_rate";
    default: return "copy";
  }
}

void add_cleared_targets(const api::list::BeginRenderPass& pass, std::span<const Descriptor> views,
                         Accesses& out) {
  const auto clears = [](const D3D12_RENDER_PASS_BEGINNING_ACCESS& access) {
    return access.Type == D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR;
  };
  const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC* depth = pass.pDepthStencil;
  for (size_t i = 0; i < views.size(); ++i) {
    const bool cleared = pass.pRenderTargets && i < pass.NumRenderTargets
                             ? clears(pass.pRenderTargets[i].BeginningAccess)
                             : depth && (clears(depth->DepthBeginningAccess) ||
                                         clears(depth->StencilBeginningAccess));
    if (cleared) out.add_view(views[i], target_use(views[i]));
  }
}

std::string state_text(const D3D12_RESOURCE_STATES& state) {
  return without_prefix(api::enum_text(state), "D3D12_RESOURCE_STATE_");
}

}  // namespace

UseTables::UseTables(FrameWriter& file, Objects& objects)
    : objects_(objects),
      insert_use_(file.prepare("INSERT INTO call_uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_copy_(file.prepare("INSERT INTO buffer_copies VALUES (?, ?, ?, ?, ?, ?)")),
      insert_barrier_(file.prepare(
          "INSERT INTO barriers SELECT ?1, id, ?3, ?4, ?5, ?6 FROM resources WHERE id = ?2")) {}

void UseTables::add(int64_t event, const api::Call& call, std::span<const Descriptor> views,
                    bool predicated) {
  using namespace api::list;
  Accesses named(objects_);
  add_named_accesses(call, views, named);
  const std::vector<Access>& all = named.all();
  add_uses(event, use_kind(call.id), all);

  if (call.as<CopyBufferRegion>() || call.as<CopyResource>()) {
    const auto of_buffer = [](const Access& side) { return is_buffer(side.resource->info.desc); };
    if (predicated || all.size() != 2 || !of_buffer(all[0]) || !of_buffer(all[1])) return;
    const Region& from = all[0].region;
    const Region& to = all[1].region;
    insert_copy_.run(event, from.resource, from.first, to.resource, to.first,
                     std::min(from.count, to.count));
  } else if (const auto* pass = call.as<BeginRenderPass>()) {
    Accesses cleared(objects_);
    add_cleared_targets(*pass, views, cleared);
    add_uses(event, "clear", cleared.all());
  } else if (const auto* legacy = call.as<ResourceBarrier>(); legacy && legacy->pBarriers) {
    for (const auto& barrier : std::span(legacy->pBarriers, legacy->NumBarriers)) {
      add_barrier(event, barrier);
    }
  } else if (const auto* modern = call.as<Barrier>(); modern && modern->pBarrierGroups) {
    for (const auto& group : std::span(modern->pBarrierGroups, modern->NumBarrierGroups)) {
      add_barriers(event, group);
    }
  }
}

void UseTables::add(int64_t event, const RecordUses::Row& row) {
  const ResourcePart& part = row.part;
  insert_use_.run(event, part.resource, row.kind, row.writes, part.start, part.size, part.first_mip,
                  part.mips, part.first_slice, part.slices);
}

// The subresources of a texture that follow each other make one row.
void UseTables::add_uses(int64_t event, std::string_view kind, std::span<const Access> accesses) {
  while (!accesses.empty()) {
    const Access& first = accesses.front();
    size_t count = 1;
    while (!is_buffer(first.resource->info.desc) && count < accesses.size() &&
           accesses[count].resource == first.resource &&
           accesses[count].use.writes == first.use.writes) {
      ++count;
    }
    add(event, {first.is_structure() ? kStructureKind : kind, first.use.writes,
                part_of(accesses.first(count))});
    accesses = accesses.subspan(count);
  }
}

void UseTables::add_barrier(int64_t event, const D3D12_RESOURCE_BARRIER& barrier) {
  constexpr auto kNull = std::nullopt;
  if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_ALIASING) {
    for (const auto* side : {barrier.Aliasing.pResourceBefore, barrier.Aliasing.pResourceAfter}) {
      insert_barrier_.run(event, id_of(side), "aliasing", kNull, kNull, kNull);
    }
  } else if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_UAV) {
    insert_barrier_.run(event, id_of(barrier.UAV.pResource), "read_write", kNull, kNull, kNull);
  } else if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) {
    const D3D12_RESOURCE_TRANSITION_BARRIER& change = barrier.Transition;
    const std::string_view kind = (barrier.Flags & D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY) ? "begin"
                                  : (barrier.Flags & D3D12_RESOURCE_BARRIER_FLAG_END_ONLY)
                                      ? "end"
                                      : "transition";
    const bool all = change.Subresource == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;
    insert_barrier_.run(event, id_of(change.pResource), kind,
                        all ? kNull : std::optional(change.Subresource),
                        state_text(change.StateBefore), state_text(change.StateAfter));
  }
}

void UseTables::add_barriers(int64_t event, const D3D12_BARRIER_GROUP& group) {
  const auto add = [&](const ID3D12Resource* resource, std::string_view kind,
                       std::string_view prefix, const auto& before, const auto& after) {
    insert_barrier_.run(event, id_of(resource), kind, std::nullopt,
                        without_prefix(api::enum_text(before), prefix),
                        without_prefix(api::enum_text(after), prefix));
  };
  if (group.Type == D3D12_BARRIER_TYPE_TEXTURE && group.pTextureBarriers) {
    for (const auto& each : std::span(group.pTextureBarriers, group.NumBarriers)) {
      add(each.pResource, "layout", "D3D12_BARRIER_LAYOUT_", each.LayoutBefore, each.LayoutAfter);
    }
  } else if (group.Type == D3D12_BARRIER_TYPE_BUFFER && group.pBufferBarriers) {
    for (const auto& each : std::span(group.pBufferBarriers, group.NumBarriers)) {
      add(each.pResource, "access", "D3D12_BARRIER_ACCESS_", each.AccessBefore, each.AccessAfter);
    }
  }
}

}  // namespace fp
