// The beginning and the end of a render pass.
#include "d3d12/interpret/meanings.h"
#include "d3d12/interpret/subresources.h"

namespace fp {
namespace {

using namespace api::list;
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

// The depth-stencil view follows the colours.
Plane plane_of(const api::list::BeginRenderPass& pass, size_t slot, bool stencil) {
  if (const auto colours = elements(pass.pRenderTargets, pass.NumRenderTargets);
      slot < colours.size()) {
    return {colours[slot].BeginningAccess, colours[slot].EndingAccess};
  }
  const auto& both = *pass.pDepthStencil;
  return stencil ? Plane{both.StencilBeginningAccess, both.StencilEndingAccess,
                         (pass.Flags & D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_STENCIL) != 0}
                 : Plane{both.DepthBeginningAccess, both.DepthEndingAccess,
                         (pass.Flags & D3D12_RENDER_PASS_FLAG_BIND_READ_ONLY_DEPTH) != 0};
}

void add_resolves(const Ending& ending, uint32_t plane, Objects& objects, RenderPass& out) {
  const auto& resolve = ending.Resolve;
  const TrackedResource* into = objects.resource(api::id_of(resolve.pDstResource));
  if (!into || !resolve.pSubresourceParameters) return;
  Accesses resolved(objects);
  for (const auto& each : std::span(resolve.pSubresourceParameters, resolve.SubresourceCount)) {
    SubresourcePlace place = place_of(into->info.desc, each.DstSubresource);
    place.plane = plane;
    resolved.add_subresource(into->info.id, subresource_at(into->info.desc, place),
                             writing(Role::Resolve, D3D12_RESOURCE_STATE_RESOLVE_DEST));
  }
  for (Access access : resolved.all()) {
    access.format = resolve.Format;
    if (!std::ranges::contains(out.resolved, access.region, &Access::region)) {
      out.resolved.push_back(access);
    }
  }
}

bool is_local(const Ending& ending) {
  return ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_RENDER ||
         ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_SRV ||
         ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE_LOCAL_UAV;
}

void add_plane(const Access& target, const Plane& said, Objects& objects, RenderPass& out) {
  const auto add = [&](std::vector<Access>& to, Use use) { to.emplace_back(target).use = use; };
  const Use use = said.is_drawn() ? target.use : reading(Role::Target, {}, Certainty::Indexed);
  add(out.targets, use);
  const auto begins_with = [&](auto type) {
    return said.is_drawn() && said.beginning.Type == type;
  };
  if (begins_with(D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR))
    out.cleared.emplace_back(target).use.role = Role::Clear;
  if (begins_with(D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_DISCARD))
    out.dropped.emplace_back(target).use.role = Role::Discard;

  const Ending& ending = said.ending;
  const bool resolves = ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE;
  if (resolves)
    add_resolves(ending, place_of(target.resource->info.desc, target.region.subresource).plane,
                 objects, out);
  if (ending.Type == D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_DISCARD ||
      (resolves && !ending.Resolve.PreserveResolveSource))
    add(out.discarded, writing(Role::Discard, {}));
}

// A view that is not bound for drawing takes no slot.
void bind_view(Descriptor view, const Plane& first, const Plane& stencil, ListState& state) {
  if (!first.is_bound() && !stencil.is_bound()) return;
  if (view.kind == DescriptorKind::Dsv && !first.is_drawn())
    view.dsv.Flags |= D3D12_DSV_FLAG_READ_ONLY_DEPTH;
  if (view.kind == DescriptorKind::Dsv && !stencil.is_drawn())
    view.dsv.Flags |= D3D12_DSV_FLAG_READ_ONLY_STENCIL;
  state.targets.value.push_back(view);
}

}  // namespace

void interpret(const BeginRenderPass& call, Action& action) {
  action.kind = ActionKind::BeginPass;
  action.state.targets = {.by = action.number};
  RenderPass pass{.begun_by = action.number,
                  .suspends = (call.Flags & D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS) != 0};
  const size_t slots =
      elements(call.pRenderTargets, call.NumRenderTargets).size() + (call.pDepthStencil ? 1 : 0);
  for (size_t slot = 0; slot < slots; ++slot) {
    const std::array planes{plane_of(call, slot, false), plane_of(call, slot, true)};
    pass.hands_planes_on |=
        std::ranges::any_of(planes, [](const Plane& each) { return is_local(each.ending); });
    if (slot >= action.views.size()) continue;
    bind_view(action.views[slot], planes[0], planes[1], action.state);
    Accesses covered(action.objects());
    covered.add_targets({&action.views[slot], 1});
    for (const Access& target : covered.all()) {
      const bool stencil = place_of(target.resource->info.desc, target.region.subresource).plane;
      add_plane(target, planes[stencil], action.objects(), pass);
    }
  }
  // These need no one state yet, and so promote to none.
  std::set<ObjectId> resolved;
  for (const Access& each : pass.resolved) {
    if (resolved.insert(each.region.resource).second)
      action.named.add_whole(each.region.resource,
                             writing(Role::Announced, {}, Certainty::Indexed));
  }

  // A pass may resume one that had other targets, whose end has then taken effect.
  Scope& scope = action.scope;
  action.begins_planes =
      !scope.pass || !scope.pass->suspends ||
      !std::ranges::equal(pass.targets, scope.pass->targets, {}, &Access::region, &Access::region);
  if (action.begins_planes) {
    action.ended_pass = std::move(scope.pass);
  } else {
    pass.cleared = std::move(scope.pass->cleared);
  }
  action.resumes = scope.place == Scope::Place::BetweenPasses ||
                   (call.Flags & D3D12_RENDER_PASS_FLAG_RESUMING_PASS);
  scope.place = Scope::Place::InPass;
  scope.pass = std::move(pass);
}

void interpret(const EndRenderPass&, Action& action) {
  action.kind = ActionKind::EndPass;
  action.state.targets = {};
  std::optional<RenderPass>& pass = action.scope.pass;
  const bool goes_on = pass && (pass->suspends || pass->hands_planes_on);
  action.scope.place = goes_on ? Scope::Place::BetweenPasses : Scope::Place::Outside;
  if (pass && !pass->suspends) action.ended_pass = std::exchange(pass, {});
}

}  // namespace fp
