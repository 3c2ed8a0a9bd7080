#include "d3d12/plan/target_planning.h"

#include <algorithm>
#include <utility>

#include "capture/checkpoint_filter.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/views.h"
#include "d3d12/plan/copies.h"

namespace fp {
namespace {

// Drawing is an error unless a plane is in a state for writing, or is a depth plane that the
// pipeline only tests.
bool can_be_drawn(const Access& target) {
  const SubresourceState now = target.resource->state.subresources[target.region.subresource];
  return target.use.writes && !now.splitting && !(now.state & D3D12_RESOURCE_STATE_DEPTH_READ);
}

}  // namespace

void TargetPlanning::barriers(const Action& action) {
  targets_changed_ |= !std::ranges::all_of(action.barriers, is_enhanced);
  for (const AnyBarrier& each : action.barriers) {
    if (const auto* moves = std::get_if<Transition>(&each))
      at_.passes.moved(moves->resource, moves->subresource);
    if (const auto* aliasing = std::get_if<Aliasing>(&each)) barrier(*aliasing);
    if (const auto* layout = std::get_if<D3D12_TEXTURE_BARRIER>(&each)) barrier(*layout);
  }
}

void TargetPlanning::barrier(const Aliasing& barrier) {
  const auto lost = [](const Access& target) { return !target.resource->state.active; };
  if (std::ranges::any_of(at_.passes.drawn(), lost)) at_.passes.end_pass();
  const TrackedResource* after = at_.objects.resource(barrier.after);
  if (!after || needs_initialising(after->info)) return;
  Accesses whole(at_.objects);
  whole.add_whole(after->info.id, {});
  at_.keep_contents(CopyKind::Undefined, whole.all());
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
  if ((barrier.Flags & D3D12_TEXTURE_BARRIER_FLAG_DISCARD) || !needs_initialising(texture->info)) {
    at_.keep_contents(CopyKind::Undefined, covered.all());
  }
}

void TargetPlanning::follow_state(const Action& action) {
  if (action.state.cleared_by == action.number) at_.passes.clear_state();
  if (action.state.targets.by != action.number) return;
  Accesses targets(at_.objects);
  targets.add_targets(action.state.targets.value);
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

void TargetPlanning::begin_render_pass(const Action& action) {
  if (action.ended_pass) apply_endings(*action.ended_pass);
  if (!at_.wanted.deferring()) stop_copying();
  at_.passes.bind(action.scope.pass->targets);
  targets_changed_ = true;
  for (const Access& target : at_.passes.bound()) at_.note_use(target);
}

void TargetPlanning::end_render_pass(const Action& action, bool foreign) {
  if (action.ended_pass) apply_endings(*action.ended_pass);
  if (!foreign && action.scope.place == Scope::Place::Outside) resume_copying();
}

void TargetPlanning::apply_endings(const RenderPass& ended) {
  if (pass_.copies.empty()) {
    transfers_.want(ended.cleared);
    transfers_.want(ended.resolved);
  } else {
    for (const Access& into : ended.resolved) pass_.copies.push_back(copy_of_target(into));
  }
  place_targets();
  at_.keep_contents(CopyKind::Undefined, ended.discarded);
  at_.passes.end_pass();
  at_.passes.clear_state();
}

void TargetPlanning::draw_to_targets(const Action& draw) {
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
  const PipelineInfo* pipeline = draw.pipeline();
  bool shader_chosen = allows_shader(at_.filter, nullptr);
  for (size_t i = 0; pipeline && i < pipeline->shaders.size(); ++i) {
    shader_chosen |= allows_shader(at_.filter, &pipeline->shaders[i]->hash);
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
    if (!pass.chosen || !allows_checkpoint(at_.filter, CopyKind::Target,
                                           [&] { return at_.objects.name(resource); }))
      continue;
    if (copy) {
      copy->pass = static_cast<uint32_t>(at_.passes.passes().size());
      copy->order_dependent = pass.order_dependent;
    }
    at_.wanted.add(copy, at_.passes.passes().back().last);
  }
}

}  // namespace fp
