// Follows the states of resources through one submission: barriers, promotion and decay.
#pragma once

#include <unordered_map>

#include "d3d12/api/call.h"
#include "d3d12/timeline/objects.h"

namespace fp {

bool is_read_only(D3D12_RESOURCE_STATES state);

// Whether a list of this type may name the state in a barrier.
bool queue_allows(D3D12_COMMAND_LIST_TYPE type, D3D12_RESOURCE_STATES state);

// Resources in upload and readback heaps, and acceleration structures, never change state.
bool has_fixed_state(const TrackedResource& resource);

// Buffers and simultaneous-access textures are promoted to any state but depth, and always decay.
bool always_decays(const ResourceInfo& resource);

// Once it takes its memory, a target must be cleared, discarded or copied to. Anything else may be
// used as it is.
bool needs_initialising(const TrackedResource& resource);

ResourceState state_at_creation(const ResourceInfo& resource, D3D12_RESOURCE_STATES state,
                                D3D12_BARRIER_LAYOUT layout);

// Its states if a direct or compute queue's submission ended now.
ResourceState decayed(const TrackedResource& resource);

// From call number `call` on, a subresource that always decays needs `state` put back after a cut.
// COMMON stands for nothing to put back.
struct StateChange {
  uint32_t call = 0;
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  D3D12_RESOURCE_STATES state{};
};

class StateTracker {
 public:
  // A tracker that `remembers` can answer state_at_start() and changes().
  StateTracker(Resources& resources, D3D12_COMMAND_LIST_TYPE queue_type, bool remembers)
      : resources_(resources), queue_type_(queue_type), remembers_(remembers) {}

  // Any call, in order. Only barriers, copies to textures and discards have an effect.
  void apply(const api::Call& call, uint32_t number);

  // The GPU uses the subresource in `state`, to which it is promoted if the rules allow.
  void use(TrackedResource& resource, uint32_t subresource, D3D12_RESOURCE_STATES state);

  // It holds its memory now, as after a clear.
  void activate(TrackedResource& resource);

  // The submission ends.
  void decay();

  // The submission is cut here, and what came before runs.
  void mark_cut() { at_cut_.emplace(); }
  // As the latest such cut left it. Empty if there was none.
  std::optional<ResourceState> state_at_cut(const TrackedResource& resource) const;

  bool in_split_barrier() const { return open_splits_ > 0; }
  const ResourceState& state_at_start(const TrackedResource& resource) const;
  const std::vector<StateChange>& changes() const { return changes_; }

 private:
  void touch(TrackedResource& resource);
  void set(TrackedResource& resource, uint32_t subresource, SubresourceState state);
  void transition(const D3D12_RESOURCE_BARRIER& barrier);
  void alias(const D3D12_RESOURCE_ALIASING_BARRIER& barrier);
  void take_memory(TrackedResource& resource);
  void lose_memory(TrackedResource& resource);
  void change_layout(const D3D12_TEXTURE_BARRIER& barrier);
  void forget_promotion(TrackedResource& resource, uint32_t subresource);
  void copy(ID3D12Resource* resource, uint32_t subresource, D3D12_RESOURCE_STATES state);

  Resources& resources_;
  D3D12_COMMAND_LIST_TYPE queue_type_;
  bool remembers_;
  uint32_t call_ = 0;
  std::vector<std::pair<TrackedResource*, uint32_t>> decaying_;
  size_t before_global_barrier_ = 0;  // So many of `decaying_`.
  int open_splits_ = 0;
  using Remembered = std::unordered_map<const TrackedResource*, ResourceState>;
  Remembered at_start_;
  std::optional<Remembered> at_cut_;
  std::vector<StateChange> changes_;
};

}  // namespace fp
