#include "d3d12/timeline/render_pass.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/named_accesses.h"

namespace fp {
namespace {

using Beginning = D3D12_RENDER_PASS_BEGINNING_ACCESS;
using Ending = D3D12_RENDER_PASS_ENDING_ACCESS;

// What a pass says of one plane.
struct Plane {
  const Beginning& beginning;
  const Ending& ending;
  bool read_only = false;

  bool is_bound() const {
    switch (beginning.Type) {
      case D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_NO_ACCESS:
      case D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE_LOCAL_UAV: return false;
      case D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE_LOCAL_SRV: return read_only;
      default: return true;
    }
  }

  bool is_drawn() const {
    return is_bound() && !read_only &&
           ending.Type != D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_NO_ACCESS;
  }
};

std::span<const D3D12_RENDER_PASS_RENDER_TARGET_DESC> colours_of(
    const api::list::BeginRenderPass& pass) {
  return {pass.pRenderTargets, pass.pRenderTargets ? pass.NumRenderTargets : 0};
}

// The depth-stencil view follows the colours.
Plane plane_of(const api::list::BeginRenderPass& pass, size_t slot, bool stencil) {
  if (const auto colours = colours_of(pass); slot < colours.size()) {
    return {colours[slot].BeginningAccess, colours[slot].EndingAccess};
  }
  const auto& both = *pass.pDepthStencil;
  return stencil ? Plane{both.StencilBeginningAccess, both.StencilEndingAccess,
                         (pass.Flags & D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_STENCIL) != 0}
                 : Plane{both.DepthBeginningAccess, both.DepthEndingAccess,
                         (pass.Flags & D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_DEPTH) != 0};
}

size_t slot_count(const api::list::BeginRenderPass& pass, std::span<const Descriptor> views) {
  return std::min(views.size(), colours_of(pass).size() + (pass.pDepthStencil ? 1 : 0));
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

void add_plane(Access target, const Plane& said, Objects& objects, RenderPassPlanes& out) {
  if (!said.is_drawn()) target.use = {.certainty = Certainty::Indexed};
  if (said.is_drawn() && said.beginning.Type == D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR)
    out.cleared.push_back(target);
  const Ending& ending = said.ending;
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
  RenderPassPlanes planes;
  for (size_t slot = 0; slot < slot_count(pass, views); ++slot) {
    Accesses covered(objects);
    covered.add_view(views[slot], target_use(views[slot]));
    for (const Access& target : covered.all()) {
      const bool stencil = place_of(target.resource->info.desc, target.region.subresource).plane;
      add_plane(target, plane_of(pass, slot, stencil), objects, planes);
    }
  }
  return planes;
}

std::vector<Descriptor> bound_views(const api::Call& begin, std::span<const Descriptor> views) {
  const auto& pass = *begin.as<api::list::BeginRenderPass>();
  std::vector<Descriptor> bound;
  for (size_t slot = 0; slot < slot_count(pass, views); ++slot) {
    const Plane first = plane_of(pass, slot, false);
    const Plane stencil = plane_of(pass, slot, true);
    if (!first.is_bound() && !stencil.is_bound()) continue;
    Descriptor& view = bound.emplace_back(views[slot]);
    if (view.kind != DescriptorKind::Dsv) continue;
    if (!first.is_drawn()) view.dsv.Flags |= D3D12_DSV_FLAG_READ_ONLY_DEPTH;
    if (!stencil.is_drawn()) view.dsv.Flags |= D3D12_DSV_FLAG_READ_ONLY_STENCIL;
  }
  return bound;
}

bool hands_planes_on(const api::Call& begin) {
  const auto& pass = *begin.as<api::list::BeginRenderPass>();
  const auto* depth = pass.pDepthStencil;
  return std::ranges::any_of(colours_of(pass), is_local,
                             &D3D12_RENDER_PASS_RENDER_TARGET_DESC::EndingAccess) ||
         (depth && (is_local(depth->DepthEndingAccess) || is_local(depth->StencilEndingAccess)));
}

}  // namespace fp
