#include "d3d12/seal/use_tables.h"

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"
#include "d3d12/api/enum_text.h"
#include "d3d12/seal/list_state.h"
#include "d3d12/timeline/named_accesses.h"
#include "format/texel_format.h"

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
    case CallId::ListResolveSubresourceRegion: return "resolve";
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

// The planes that a render pass begins in this way.
std::vector<Access> planes_begun(const api::list::BeginRenderPass& pass,
                                 std::span<const Descriptor> views,
                                 D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE type, Objects& objects) {
  std::vector<Access> begun;
  const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC* depth = pass.pDepthStencil;
  for (size_t i = 0; i < views.size(); ++i) {
    const bool colour = pass.pRenderTargets && i < pass.NumRenderTargets;
    if (!colour && !depth) break;
    Accesses covered(objects);
    covered.add_view(views[i], target_use(views[i]));
    for (const Access& each : covered.all()) {
      const bool stencil = place_of(each.resource->info.desc, each.region.subresource).plane != 0;
      const D3D12_RENDER_PASS_BEGINNING_ACCESS& beginning =
          colour    ? pass.pRenderTargets[i].BeginningAccess
          : stencil ? depth->StencilBeginningAccess
                    : depth->DepthBeginningAccess;
      if (beginning.Type == type) begun.push_back(each);
    }
  }
  return begun;
}

std::string state_text(const D3D12_RESOURCE_STATES& state) {
  return without_prefix(api::enum_text(state), "D3D12_RESOURCE_STATE_");
}

}  // namespace

UseTables::UseTables(FrameWriter& file, Objects& objects)
    : objects_(objects),
      insert_use_(
          file.prepare("INSERT INTO call_uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_copy_(file.prepare("INSERT INTO buffer_copies VALUES (?, ?, ?, ?, ?, ?)")),
      insert_barrier_(file.prepare(
          "INSERT INTO barriers SELECT ?1, id, ?3, ?4, ?5, ?6 FROM resources WHERE id = ?2")) {}

void UseTables::add(int64_t event, const api::Call& call, std::span<const Descriptor> views,
                    bool predicated) {
  using namespace api::list;
  if (call.as<BeginRenderPass>()) return begin_render_pass(event, call, views);
  if (call.as<EndRenderPass>() && !suspends_) return end_render_pass(event);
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

void UseTables::begin_render_pass(int64_t event, const api::Call& call,
                                  std::span<const Descriptor> views) {
  const auto& pass = *call.as<api::list::BeginRenderPass>();
  RenderPassPlanes planes = planes_of(call, views, objects_);
  // As in the planner, a pass that goes on with other targets ends the suspended one.
  const bool goes_on = suspends_ && std::ranges::equal(planes.targets, open_pass_.targets, {},
                                                       &Access::region, &Access::region);
  if (!goes_on) {
    end_render_pass(event);
    add_uses(event, "clear",
             planes_begun(pass, views, D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR, objects_));
    add_uses(event, "discard",
             planes_begun(pass, views, D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_DISCARD, objects_));
  }
  open_pass_ = std::move(planes);
  suspends_ = (pass.Flags & D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS) != 0;
}

void UseTables::end_render_pass(int64_t event) {
  RenderPassPlanes planes = std::exchange(open_pass_, {});
  suspends_ = false;
  for (Access& each : planes.discarded) each.use = {.writes = true};
  add_uses(event, "resolve", planes.resolved);
  add_uses(event, "discard", planes.discarded);
}

void UseTables::add(int64_t event, const RecordUses::Row& row, DXGI_FORMAT view) {
  const ResourcePart& part = row.part;
  const auto format = view == DXGI_FORMAT_UNKNOWN ? std::nullopt : std::optional(format_name(view));
  insert_use_.run(event, part.resource, row.kind, row.writes, part.start, part.size, part.first_mip,
                  part.mips, part.first_slice, part.slices, part.first_plane, part.planes, format);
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
    add(event,
        {first.is_structure() ? kStructureKind : kind, first.use.writes,
         part_of(accesses.first(count))},
        first.format);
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
