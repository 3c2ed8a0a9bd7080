#include "d3d12/timeline/render_pass.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/named_accesses.h"

namespace fp {
namespace {

using Ending = D3D12_RENDER_PASS_ENDING_ACCESS;

std::span<const D3D12_RENDER_PASS_RENDER_TARGET_DESC> colours_of(
    const api::list::BeginRenderPass& pass) {
  return {pass.pRenderTargets, pass.pRenderTargets ? pass.NumRenderTargets : 0};
}

void add_resolves(const Ending& ending, uint32_t plane, Objects& objects, RenderPassPlanes& out) {
  const auto& resolve = ending.Resolve;
  const TrackedResource* into = objects.resource(api::id_of(resolve.pDstResource));
  if (!into || !resolve.pSubresourceParameters) return;
  Accesses resolved(objects);
  for (const auto& each : std::span(resolve.pSubresourceParameters, resolve.SubresourceCount)) {
    SubresourcePlace place = place_of(into->info.desc, each.DstSubresource);
    place.plane = plane;
    resolved.add_subresource(into->info.id, subresource_at(into->info.desc, place),
                             {D3D12_RESOURCE_STATE_RESOLVE_DEST, true});
  }
  for (Access access : resolved.all()) {
    access.format = resolve.Format;
    if (!std::ranges::contains(out.resolved, access.region, &Access::region)) {
      out.resolved.push_back(access);
    }
  }
}

void add_plane(Access target, const Ending& ending, bool read_only, Objects& objects,
               RenderPassPlanes& out) {
  if (read_only || ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_NO_ACCESS) {
    target.use = {.certainty = Certainty::Indexed};
  }
  const bool resolves = ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE;
  if (resolves) {
    const uint32_t plane = place_of(target.resource->info.desc, target.region.subresource).plane;
    add_resolves(ending, plane, objects, out);
  }
  if (ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_DISCARD ||
      (resolves && !ending.Resolve.PreserveResolveSource)) {
    out.discarded.push_back(target);
  }
  out.targets.push_back(target);
}

bool is_local(const Ending& ending) {
  return ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_RENDER ||
         ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_SRV ||
         ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_UAV;
}

}  // namespace

RenderPassPlanes planes_of(const api::Call& begin, std::span<const Descriptor> views,
                           Objects& objects) {
  const auto& pass = *begin.as<api::list::BeginRenderPass>();
  const auto colours = colours_of(pass);
  RenderPassPlanes planes;
  for (size_t slot = 0; slot < views.size(); ++slot) {
    Accesses covered(objects);
    covered.add_view(views[slot], target_use(views[slot]));
    for (const Access& target : covered.all()) {
      if (slot < colours.size()) {
        add_plane(target, colours[slot].EndingAccess, false, objects, planes);
      } else if (const auto* depth = pass.pDepthStencil) {
        const bool stencil = place_of(target.resource->info.desc, target.region.subresource).plane;
        add_plane(target, stencil ? depth->StencilEndingAccess : depth->DepthEndingAccess,
                  pass.Flags & (stencil ? D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_STENCIL
                                        : D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_DEPTH),
                  objects, planes);
      }
    }
  }
  return planes;
}

bool hands_planes_on(const api::Call& begin) {
  const auto& pass = *begin.as<api::list::BeginRenderPass>();
  const auto* depth = pass.pDepthStencil;
  return std::ranges::any_of(colours_of(pass), is_local,
                             &D3D12_RENDER_PASS_RENDER_TARGET_DESC::EndingAccess) ||
         (depth && (is_local(depth->DepthEndingAccess) || is_local(depth->StencilEndingAccess)));
}

}  // namespace fp
