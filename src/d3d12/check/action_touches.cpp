#include "d3d12/check/action_touches.h"

namespace fp {
namespace {

void add_named(const CheckedCall& call, DescriptorCheck& descriptors, std::vector<Touch>& out) {
  const Action& action = call.action;
  // Targets and the shading rate image need their states at the draws, not where they are set.
  if (action.kind == ActionKind::State) return;
  if (action.kind != ActionKind::BeginPass) {
    for (const Descriptor& view : action.views) descriptors.check_view(view, call.at, {});
  }
  descriptors.add_plain(action.named.all(), out);
  const bool one_resource = out.size() > 1 && out.front().resource == out.back().resource;
  for (Touch& touch : out) {
    // A resolve in place leaves the subresource in one of the two states.
    if (touch.use.role == Role::Resolve && one_resource)
      touch.use.state = D3D12_RESOURCE_STATE_COMMON;
    touch.exact = touch.use.role == Role::Copy && action.whole;
  }
}

void add_drawn(const CheckedCall& call, DescriptorCheck& descriptors, std::vector<Touch>& out) {
  const Action& draw = call.action;
  const bool paints =
      draw.pipeline() && std::ranges::any_of(draw.pipeline()->shaders, [](const auto& shader) {
        return shader->info.stage == Stage::Pixel;
      });
  Accesses fixed(draw.objects());
  for (const Descriptor& view : draw.state.targets.value) {
    if (view.kind != DescriptorKind::Dsv && (view.kind != DescriptorKind::Rtv || !paints)) continue;
    descriptors.check_view(view, call.at, call.site_of(draw.state.targets.by));
    fixed.add_targets({&view, 1});
  }
  add_geometry(draw, draw.state, fixed);

  for (auto& [resource, region, use, format, by_address] : fixed.all()) {
    const bool is_sure =
        use.state == D3D12_RESOURCE_STATE_RENDER_TARGET || use.role == Role::Indices;
    use.certainty = is_sure && call.surely_runs() ? Certainty::Declared : Certainty::Indexed;
    if (use.state != D3D12_RESOURCE_STATE_DEPTH_WRITE) continue;
    // The pipeline may write the plane, only test it, or leave it alone.
    use.writes = resource->state.subresources[region.subresource].state == use.state;
    use.state = D3D12_RESOURCE_STATE_DEPTH_READ;
  }
  descriptors.add_plain(std::move(fixed.all()), out);
}

}  // namespace

ActionTouches touches_of(const CheckedCall& call, DescriptorCheck& descriptors) {
  ActionTouches touches;
  add_named(call, descriptors, touches.all);
  if (!call.action.runs_shaders() || call.action.counts.is_zero()) return touches;
  touches.is_whole = descriptors.add_shaders(call, touches.all);
  if (call.action.kind == ActionKind::Draw) add_drawn(call, descriptors, touches.all);
  return touches;
}

}  // namespace fp
