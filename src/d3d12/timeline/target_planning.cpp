#include "d3d12/timeline/target_planning.h"

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/checkpoint_filter.h"
#include "d3d12/timeline/enhanced_barriers.h"
#include "d3d12/timeline/named_accesses.h"
#include "d3d12/timeline/views.h"

namespace fp {
namespace {

// Drawing is an error unless a plane is in a state for writing, or is a depth plane that the
// pipeline only tests.
bool can_be_drawn(const Access& target) {
  const SubresourceState now = target.resource->state.subresources[target.region.subresource];
  return target.use.writes && !now.splitting && !(now.state & D3D12_RESOURCE_STATE_DEPTH_READ);
}

}  // namespace

void TargetPlanning::barrier(const D3D12_RESOURCE_BARRIER& barrier) {
  targets_changed_ = true;
  if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) {
    at_.passes.moved(api::id_of(barrier.Transition.pResource), barrier.Transition.Subresource);
  } else if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_ALIASING) {
    const auto lost = [](const Access& target) { return !target.resource->state.active; };
    if (std::ranges::any_of(at_.passes.drawn(), lost)) at_.passes.end_pass();
    const TrackedResource* after =
        at_.objects.resource(api::id_of(barrier.Aliasing.pResourceAfter));
    if (!after || needs_initialising(*after)) return;
    Accesses whole(at_.objects);
    whole.add_whole(after->info.id, {});
    at_.keep_contents(CopyKind::Undefined, whole.all());
  }
}

void TargetPlanning::barrier(const D3D12_TEXTURE_BARRIER& barrier) {
  const TrackedResource* texture = at_.objects.resource(api::id_of(barrier.pResource));
  if (!texture || barrier.LayoutBefore == barrier.LayoutAfter) return;
  targets_changed_ = true;
  Accesses covered(at_.objects);
  for (const uint32_t index : subresources_in(barrier, texture->info.desc)) {
    at_.passes.moved(texture->info.id, index);
    covered.add_subresource(texture->info.id, index, {});
  }
  if (!leaves_garbage(barrier)) return;
  for (const Access& each : covered.all())
    at_.passes.written(texture->info.id, each.region.subresource);
  if ((barrier.Flags & D3D12_TEXTURE_BARRIER_FLAG_DISCARD) || !needs_initialising(*texture)) {
    at_.keep_contents(CopyKind::Undefined, covered.all());
  }
}

void TargetPlanning::bind_targets(std::span<const Descriptor> views) {
  Accesses targets(at_.objects);
  for (const Descriptor& view : views) targets.add_view(view, target_use(view));
  at_.passes.bind(std::move(targets.all()));
  targets_changed_ = true;
}

void TargetPlanning::stop_copying() {
  transfers_.end_runs();
  place_targets();
  at_.passes.end_pass();
  at_.wanted.defer();
}

void TargetPlanning::resume_copying() {
  place_targets();
  at_.passes.end_pass();
  at_.wanted.resume(at_.number);
}

void TargetPlanning::begin_render_pass(const api::Call& call, std::span<const Descriptor> views) {
  RenderPassPlanes planes = planes_of(call, views, at_.objects);
  // A pass may resume one that had other targets, whose endings have then taken place.
  if (suspends_ && !std::ranges::equal(planes.targets, render_pass_.targets, {}, &Access::region,
                                       &Access::region)) {
    apply_endings();
  } else if (suspends_) {
    planes.cleared = std::move(render_pass_.cleared);
  }
  if (!at_.wanted.deferring()) stop_copying();
  suspends_ = call.as<api::list::BeginRenderPass>()->Flags & D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS;
  hands_planes_on_ = hands_planes_on(call);
  render_pass_ = std::move(planes);
  at_.passes.bind(render_pass_.targets);
  targets_changed_ = true;
  for (const Access& target : at_.passes.bound()) at_.note_use(target);
}

void TargetPlanning::end_render_pass(bool as_is) {
  if (suspends_) return;
  apply_endings();
  if (!as_is && !hands_planes_on_) resume_copying();
}

void TargetPlanning::apply_endings() {
  if (pass_.copies.empty()) {
    transfers_.want(render_pass_.cleared);
    transfers_.want(render_pass_.resolved);
  } else {
    for (const Access& into : render_pass_.resolved) pass_.copies.push_back(copy_of_target(into));
  }
  place_targets();
  at_.keep_contents(CopyKind::Undefined, render_pass_.discarded);
  at_.passes.end_pass();
  at_.passes.clear_state();
}

void TargetPlanning::draw_to_targets() {
  if (at_.passes.would_start()) {
    place_targets();
    targets_changed_ = true;
  }
  std::vector<Access> drawn;
  if (targets_changed_) {
    for (const Access& target : at_.passes.bound()) {
      at_.note_use(target);
      if (can_be_drawn(target)) drawn.push_back(target);
    }
  }
  at_.passes.draw(at_.number, drawn);
  if (std::exchange(targets_changed_, false)) {
    pass_.copies.clear();
    for (const Access& target : at_.passes.drawn()) pass_.copies.push_back(copy_of_target(target));
  }
  const PipelineInfo* pipeline = at_.bindings.pipeline_in(at_.objects);
  bool shader_chosen = allows_shader(at_.filter, nullptr);
  for (size_t i = 0; pipeline && i < pipeline->shaders.size(); ++i) {
    shader_chosen |= allows_shader(at_.filter, pipeline->shaders[i].get());
    pass_.order_dependent |= pipeline->shaders[i]->info.order_dependent;
  }
  pass_.chosen |= shader_chosen && allows_markers(at_.filter, at_.markers);
}

std::expected<Copy, Gap> TargetPlanning::copy_of_target(const Access& target) const {
  const uint32_t subresource = target.region.subresource;
  auto copy =
      copy_from(*target.resource, target.region, target.resource->state, at_.request.queue_type);
  if (copy) copy->format = reading_format(target.resource->info.desc, subresource, target.format);
  return copy;
}

void TargetPlanning::place_targets() {
  OpenPass pass = std::exchange(pass_, {});
  for (auto& copy : pass.copies) {
    const ObjectId resource = copy ? copy->region.resource : copy.error().resource;
    if (!pass.chosen || !allows_checkpoint(at_.filter, CopyKind::Target, resource, at_.objects))
      continue;
    if (copy) {
      copy->pass = static_cast<uint32_t>(at_.passes.passes().size());
      copy->order_dependent = pass.order_dependent;
    }
    at_.wanted.add(copy, at_.passes.passes().back().last);
  }
}

}  // namespace fp
