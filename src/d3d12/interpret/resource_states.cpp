#include "d3d12/interpret/resource_states.h"

#include <span>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/subresources.h"

namespace fp {
namespace {

constexpr uint32_t kCopyStates =
    uint32_t{D3D12_RESOURCE_STATE_COPY_DEST} | uint32_t{D3D12_RESOURCE_STATE_COPY_SOURCE};

bool may_promote(const ResourceInfo& resource, D3D12_RESOURCE_STATES state) {
  if (always_decays(resource)) {
    return !(state & (D3D12_RESOURCE_STATE_DEPTH_WRITE | D3D12_RESOURCE_STATE_DEPTH_READ));
  }
  return (uint32_t{state} & ~(kCopyStates | D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE)) == 0;
}

SubresourceState under(const Layouts& layouts) {
  return {.state = state_like(layouts.now), .splitting = layouts.splitting(), .layouts = layouts};
}

}  // namespace

bool is_read_only(D3D12_RESOURCE_STATES state) {
  return !(state & (D3D12_RESOURCE_STATE_RENDER_TARGET | D3D12_RESOURCE_STATE_UNORDERED_ACCESS |
                    D3D12_RESOURCE_STATE_DEPTH_WRITE | D3D12_RESOURCE_STATE_STREAM_OUT |
                    D3D12_RESOURCE_STATE_COPY_DEST | D3D12_RESOURCE_STATE_RESOLVE_DEST));
}

bool queue_allows(D3D12_COMMAND_LIST_TYPE type, D3D12_RESOURCE_STATES state) {
  if (type == D3D12_COMMAND_LIST_TYPE_DIRECT) return true;
  uint32_t allowed = kCopyStates;
  if (type == D3D12_COMMAND_LIST_TYPE_COMPUTE) {
    allowed |=
        D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | D3D12_RESOURCE_STATE_UNORDERED_ACCESS |
        D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT;
  }
  return (uint32_t{state} & ~allowed) == 0;
}

bool has_fixed_state(const TrackedResource& resource) {
  const D3D12_HEAP_TYPE heap = resource.info.memory.Type;
  return heap == D3D12_HEAP_TYPE_UPLOAD || heap == D3D12_HEAP_TYPE_READBACK ||
         resource.state.subresources.at(0).state ==
             D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
}

bool needs_initialising(const ResourceInfo& resource) {
  return resource.desc.Flags &
         (D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET | D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL);
}

bool always_decays(const ResourceInfo& resource) {
  return is_buffer(resource.desc) ||
         (resource.desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS);
}

namespace {

bool decays_now(const ResourceInfo& resource, SubresourceState now) {
  return always_decays(resource) || (now.promoted && is_read_only(now.state));
}

}  // namespace

ResourceState decayed(const TrackedResource& resource) {
  ResourceState after = resource.state;
  for (SubresourceState& now : after.subresources) {
    if (decays_now(resource.info, now) && !has_fixed_state(resource)) now = {};
    now.promoted = false;
  }
  return after;
}

ResourceState state_at_creation(const ResourceInfo& resource, D3D12_RESOURCE_STATES state,
                                D3D12_BARRIER_LAYOUT layout) {
  if (resource.memory.Type == D3D12_HEAP_TYPE_UPLOAD) {
    state = D3D12_RESOURCE_STATE_GENERIC_READ;
  } else if (resource.memory.Type == D3D12_HEAP_TYPE_READBACK) {
    state = D3D12_RESOURCE_STATE_COPY_DEST;
  } else if (resource.desc.Flags & D3D12_RESOURCE_FLAG_RAYTRACING_ACCELERATION_STRUCTURE) {
    state = D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
  } else if (is_buffer(resource.desc) &&
             state != D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE) {
    state = D3D12_RESOURCE_STATE_COMMON;  // The runtime ignores what the program asks for.
  }
  const bool has_layout = layout != D3D12_BARRIER_LAYOUT_COMMON && !always_decays(resource);
  const SubresourceState each = has_layout ? under({layout}) : SubresourceState{state};
  return {.subresources = std::vector(std::max(subresource_count(resource.desc), 1U), each),
          .active = resource.heap == ObjectId::None || !needs_initialising(resource)};
}

void StateTracker::apply(const Action& action) {
  call_ = action.number;
  if (!action.barriers.empty()) sample_pattern_ = action.state.sample_pattern;
  for (const AnyBarrier& each : action.barriers)
    std::visit([&](const auto& barrier) { apply(barrier); }, each);
  if (action.kind != ActionKind::Transfer && action.kind != ActionKind::Discard) return;
  for (const Access& access : action.named.all()) {
    set_active(*access.resource, true);
    use(access);
  }
}

void StateTracker::use(const Access& access) {
  if (access.use.certainty != Certainty::Declared || access.is_structure()) return;
  use(*access.resource, access.region.subresource, access.use.state);
  if (access.use.writes) set_active(*access.resource, true);
}

void StateTracker::use(TrackedResource& resource, uint32_t subresource,
                       D3D12_RESOURCE_STATES state) {
  SubresourceState now = resource.state.subresources.at(subresource);
  if (now.splitting || now.layouts.enhanced() || has_fixed_state(resource)) return;
  if (queue_type_ == D3D12_COMMAND_LIST_TYPE_COPY) decaying_.emplace_back(&resource, subresource);
  const bool from_common = now.state == D3D12_RESOURCE_STATE_COMMON;
  const bool adds_read = now.promoted && is_read_only(now.state) && is_read_only(state) &&
                         (now.state & state) != state;
  if ((from_common || adds_read) && may_promote(resource.info, state)) {
    now.state |= state;
    now.promoted = true;
    set(resource, subresource, now);
  }
}

void StateTracker::set_active(TrackedResource& resource, bool active) {
  if (resource.state.active == active) return;
  touch(resource);
  resources_.set_active(resource, active);
}

void StateTracker::decay() {
  for (const auto& [resource, index] : decaying_) {
    SubresourceState& now = resource->state.subresources[index];
    if (decays_now(resource->info, now) || queue_type_ == D3D12_COMMAND_LIST_TYPE_COPY) {
      touch(*resource);
      now = {};
    }
    now.promoted = false;
  }
  decaying_.clear();
  before_global_barrier_ = 0;
}

void StateTracker::mark_split() {
  at_split_.emplace();
  std::set<std::pair<ObjectId, uint32_t>> seen;
  std::vector<StateChange> latest;
  for (const StateChange& each : changes_ | std::views::reverse) {
    const bool needs_nothing = each.state == D3D12_RESOURCE_STATE_COMMON && !each.split_to;
    if (seen.emplace(each.resource, each.subresource).second && !needs_nothing)
      latest.push_back(each);
  }
  changes_.assign(latest.rbegin(), latest.rend());
}

std::optional<ResourceState> StateTracker::state_at_split(const TrackedResource& resource) const {
  if (!at_split_) return std::nullopt;
  const auto found = at_split_->find(&resource);
  return decayed({resource.info, found == at_split_->end() ? resource.state : found->second});
}

void StateTracker::touch(TrackedResource& resource) {
  if (at_split_) at_split_->try_emplace(&resource, resource.state);
}

void StateTracker::set(TrackedResource& resource, uint32_t subresource, SubresourceState state) {
  touch(resource);
  resource.state.subresources[subresource] = state;
  if (!state.promoted && (resource.info.desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL))
    resource.state.sample_pattern = sample_pattern_;
  const bool decays = always_decays(resource.info);
  if (decays || state.promoted || queue_type_ == D3D12_COMMAND_LIST_TYPE_COPY) {
    decaying_.emplace_back(&resource, subresource);
  }
  if (decays && remembers_) {
    const bool promotes_again = state.promoted && is_read_only(state.state);
    changes_.push_back({call_, resource.info.id, subresource,
                        promotes_again ? D3D12_RESOURCE_STATE_COMMON : state.state,
                        state.splitting ? std::optional(state.split_to) : std::nullopt});
  }
}

void StateTracker::apply(const Transition& barrier) {
  TrackedResource* resource = resources_.resource(barrier.resource);
  if (!resource || has_fixed_state(*resource)) return;
  // Programs may name no resource in an aliasing barrier, so any sign of life counts.
  set_active(*resource, true);
  const SubresourceState after =
      barrier.begins
          ? SubresourceState{.state = barrier.before, .split_to = barrier.after, .splitting = true}
          : SubresourceState{.state = barrier.after};
  const Range range = subresources_in(barrier, *resource);
  for (auto index = range.first; index < range.end; ++index) set(*resource, index, after);
}

void StateTracker::apply(const Aliasing& barrier) {
  TrackedResource* before = resources_.resource(barrier.before);
  if (TrackedResource* after = resources_.resource(barrier.after)) return take_memory(*after);
  // Any of them may be the one that goes on, and what it does next need not show which.
  const std::vector<TrackedResource*> heirs =
      before ? resources_.aliases(*before) : resources_.inactive();
  for (TrackedResource* heir : heirs) {
    set_active(*heir, true);
    if (remembers_ && !needs_initialising(heir->info)) heirs_.insert(heir->info.id);
  }
  if (before && !heirs.empty()) set_active(*before, false);
}

void StateTracker::take_memory(TrackedResource& resource) {
  set_active(resource, true);
  for (TrackedResource* loser : resources_.aliases(resource)) set_active(*loser, false);
}

void StateTracker::apply(const D3D12_BUFFER_BARRIER& barrier) {
  if (TrackedResource* buffer = resources_.resource(api::id_of(barrier.pResource)))
    forget_promotion(*buffer, 0);
}

void StateTracker::apply(const GlobalBarrier&) {
  for (size_t i = before_global_barrier_, end = decaying_.size(); i < end; ++i)
    forget_promotion(*decaying_[i].first, decaying_[i].second);
  before_global_barrier_ = decaying_.size();
}

void StateTracker::apply(const D3D12_TEXTURE_BARRIER& barrier) {
  TrackedResource* texture = resources_.resource(api::id_of(barrier.pResource));
  if (!texture) return;
  if (leaves_garbage(barrier)) take_memory(*texture);
  for (const uint32_t index : subresources_in(barrier, texture->info.desc)) {
    if (always_decays(texture->info)) {
      forget_promotion(*texture, index);
    } else if (!only_flushes(barrier)) {
      set_active(*texture, true);
      set(*texture, index, under(layouts_after(barrier)));
    }
  }
}

// Under enhanced barriers it has no state, and the next use may be of any kind.
void StateTracker::forget_promotion(TrackedResource& resource, uint32_t subresource) {
  if (always_decays(resource.info) && resource.state.subresources[subresource].promoted) {
    set(resource, subresource, {});
  }
}

}  // namespace fp
