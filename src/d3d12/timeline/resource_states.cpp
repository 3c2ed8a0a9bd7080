#include "d3d12/timeline/resource_states.h"

#include <span>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/enhanced_barriers.h"
#include "d3d12/timeline/range_set.h"
#include "d3d12/timeline/region.h"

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

Range subresources(const TrackedResource& resource, uint32_t index) {
  const size_t count = resource.state.subresources.size();
  if (index == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES) return {0, count};
  return index < count ? Range{index, index + 1} : Range{};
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

bool needs_initialising(const TrackedResource& resource) {
  return resource.info.desc.Flags &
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
  return {std::vector(std::max(subresource_count(resource.desc), 1U), each)};
}

void StateTracker::apply(const api::Call& call, uint32_t number) {
  call_ = number;
  if (const auto* legacy = call.as<api::list::ResourceBarrier>(); legacy && legacy->pBarriers) {
    for (const auto& barrier : std::span(legacy->pBarriers, legacy->NumBarriers)) {
      if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION) transition(barrier);
      if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_ALIASING) alias(barrier.Aliasing);
    }
  } else if (call.as<api::list::Barrier>()) {
    const EnhancedBarriers barriers = enhanced_barriers(call);
    for (const D3D12_TEXTURE_BARRIER& barrier : barriers.textures) change_layout(barrier);
    for (const ObjectId id : barriers.buffers) {
      if (TrackedResource* buffer = resources_.resource(id)) forget_promotion(*buffer, 0);
    }
    if (!barriers.global) return;
    for (size_t i = before_global_barrier_, end = decaying_.size(); i < end; ++i) {
      forget_promotion(*decaying_[i].first, decaying_[i].second);
    }
    before_global_barrier_ = decaying_.size();
  } else if (const auto* region = call.as<api::list::CopyTextureRegion>()) {
    for (const auto& [side, state] : {std::pair(region->pDst, D3D12_RESOURCE_STATE_COPY_DEST),
                                      std::pair(region->pSrc, D3D12_RESOURCE_STATE_COPY_SOURCE)}) {
      if (side && side->Type == D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX) {
        copy(side->pResource, side->SubresourceIndex, state);
      }
    }
  } else if (const auto* whole = call.as<api::list::CopyResource>()) {
    constexpr uint32_t kAll = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;
    copy(whole->pDstResource, kAll, D3D12_RESOURCE_STATE_COPY_DEST);
    copy(whole->pSrcResource, kAll, D3D12_RESOURCE_STATE_COPY_SOURCE);
  } else if (const auto* discard = call.as<api::list::DiscardResource>()) {
    if (auto* resource = resources_.resource(api::id_of(discard->pResource))) activate(*resource);
  }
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

void StateTracker::activate(TrackedResource& resource) {
  if (resource.state.active) return;
  touch(resource);
  resource.state.active = true;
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

const ResourceState& StateTracker::state_at_start(const TrackedResource& resource) const {
  const auto found = at_start_.find(&resource);
  return found == at_start_.end() ? resource.state : found->second;
}

std::optional<ResourceState> StateTracker::state_at_cut(const TrackedResource& resource) const {
  if (!at_cut_) return std::nullopt;
  const auto found = at_cut_->find(&resource);
  return decayed({resource.info, found == at_cut_->end() ? resource.state : found->second});
}

void StateTracker::touch(TrackedResource& resource) {
  if (at_cut_) at_cut_->try_emplace(&resource, resource.state);
  if (remembers_) at_start_.try_emplace(&resource, resource.state);
}

void StateTracker::set(TrackedResource& resource, uint32_t subresource, SubresourceState state) {
  touch(resource);
  SubresourceState& now = resource.state.subresources[subresource];
  // A split that began in an earlier submission has been through decay, and does not bar a cut.
  if (state.splitting && !now.splitting) ++open_splits_;
  if (!state.splitting && now.splitting &&
      !state_at_start(resource).subresources[subresource].splitting) {
    --open_splits_;
  }
  now = state;
  const bool decays = always_decays(resource.info);
  if (decays || state.promoted || queue_type_ == D3D12_COMMAND_LIST_TYPE_COPY) {
    decaying_.emplace_back(&resource, subresource);
  }
  if (decays && remembers_) {
    const bool promotes_again = state.promoted && is_read_only(state.state);
    changes_.push_back({call_, resource.info.id, subresource,
                        promotes_again ? D3D12_RESOURCE_STATE_COMMON : state.state});
  }
}

void StateTracker::transition(const D3D12_RESOURCE_BARRIER& barrier) {
  const D3D12_RESOURCE_TRANSITION_BARRIER& change = barrier.Transition;
  TrackedResource* resource = resources_.resource(api::id_of(change.pResource));
  if (!resource || has_fixed_state(*resource)) return;
  // Programs may name no resource in an aliasing barrier, so any sign of life counts.
  activate(*resource);
  SubresourceState after{.state = change.StateAfter};
  if (barrier.Flags & D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY) {
    after = {.state = change.StateBefore, .split_to = change.StateAfter, .splitting = true};
  }
  const Range range = subresources(*resource, change.Subresource);
  for (auto index = range.first; index < range.end; ++index) set(*resource, index, after);
}

void StateTracker::alias(const D3D12_RESOURCE_ALIASING_BARRIER& barrier) {
  TrackedResource* before = resources_.resource(api::id_of(barrier.pResourceBefore));
  if (TrackedResource* after = resources_.resource(api::id_of(barrier.pResourceAfter)))
    return take_memory(*after);
  // Any of them may be the one that goes on, and what it does next need not show which.
  const std::vector<TrackedResource*> heirs =
      before ? resources_.aliases(*before) : resources_.take_inactive();
  for (TrackedResource* heir : heirs) {
    activate(*heir);
    // It may be used as it is, so a capture needs what it holds.
    if (const auto start = at_start_.find(heir);
        start != at_start_.end() && !needs_initialising(*heir))
      start->second.active = true;
  }
  if (before && !heirs.empty()) lose_memory(*before);
}

void StateTracker::take_memory(TrackedResource& resource) {
  activate(resource);
  for (TrackedResource* loser : resources_.aliases(resource)) lose_memory(*loser);
}

void StateTracker::lose_memory(TrackedResource& resource) {
  if (!resource.state.active) return;
  touch(resource);
  resource.state.active = false;
  resources_.note_inactive(resource.info.id);
}

void StateTracker::change_layout(const D3D12_TEXTURE_BARRIER& barrier) {
  TrackedResource* texture = resources_.resource(api::id_of(barrier.pResource));
  if (!texture) return;
  if (leaves_garbage(barrier)) take_memory(*texture);
  for (const uint32_t index : subresources_in(barrier, texture->info.desc)) {
    if (always_decays(texture->info)) {
      forget_promotion(*texture, index);
    } else if (!only_flushes(barrier)) {
      activate(*texture);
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

void StateTracker::copy(ID3D12Resource* named, uint32_t subresource, D3D12_RESOURCE_STATES state) {
  TrackedResource* resource = resources_.resource(api::id_of(named));
  if (!resource) return;
  activate(*resource);
  const Range range = subresources(*resource, subresource);
  for (auto index = range.first; index < range.end; ++index) use(*resource, index, state);
}

}  // namespace fp
