// Follows the states of resources through one submission: barriers, promotion and decay.
#pragma once

#include <unordered_map>

#include "d3d12/interpret/action.h"
#include "d3d12/interpret/objects.h"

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
bool needs_initialising(const ResourceInfo& resource);

ResourceState state_at_creation(const ResourceInfo& resource, D3D12_RESOURCE_STATES state,
                                D3D12_BARRIER_LAYOUT layout);

// Its states if a direct or compute queue's submission ended now.
ResourceState decayed(const TrackedResource& resource);

// From call number `call` on, a subresource that always decays needs `state` put back after a
// split. COMMON stands for nothing to put back.
struct StateChange {
  uint32_t call = 0;
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  D3D12_RESOURCE_STATES state{};
  std::optional<D3D12_RESOURCE_STATES> split_to;  // A split barrier from `state` has begun.
};

class StateTracker {
 public:
  // A tracker that `remembers` can answer changes().
  StateTracker(Objects& resources, D3D12_COMMAND_LIST_TYPE queue_type, bool remembers = false)
      : resources_(resources), queue_type_(queue_type), remembers_(remembers) {}

  // Any action, in order. Only barriers, transfers and discards have an effect.
  void apply(const Action& action);
  void apply(const Transition& barrier);

  // A call uses it, and surely so if it is declared.
  void use(const Access& access);

  // The GPU uses the subresource in `state`, to which it is promoted if the rules allow.
  void use(TrackedResource& resource, uint32_t subresource, D3D12_RESOURCE_STATES state);

  // The submission ends.
  void decay();

  // The submission is split here, and what came before runs. Of the changes so far, only the
  // latest of each subresource is kept.
  void mark_split();
  // As the latest split left it. Empty if there was none.
  std::optional<ResourceState> state_at_split(const TrackedResource& resource) const;

  // Whether it got its memory back through a barrier that did not name it, and may be used as it
  // is.
  bool inherits_contents(ObjectId resource) const { return heirs_.contains(resource); }
  const std::vector<StateChange>& changes() const { return changes_; }

 private:
  void apply(const Aliasing& barrier);
  void apply(const UavBarrier&) {}
  void apply(const D3D12_TEXTURE_BARRIER& barrier);
  void apply(const D3D12_BUFFER_BARRIER& barrier);
  void apply(const GlobalBarrier&);

  void touch(TrackedResource& resource);
  void set(TrackedResource& resource, uint32_t subresource, SubresourceState state);
  void set_active(TrackedResource& resource, bool active);
  void take_memory(TrackedResource& resource);
  void forget_promotion(TrackedResource& resource, uint32_t subresource);

  Objects& resources_;
  D3D12_COMMAND_LIST_TYPE queue_type_;
  bool remembers_;
  uint32_t call_ = 0;
  SamplePattern sample_pattern_;  // At the latest barrier.
  std::vector<std::pair<TrackedResource*, uint32_t>> decaying_;
  size_t before_global_barrier_ = 0;  // So many of `decaying_`.
  std::set<ObjectId> heirs_;
  std::optional<std::unordered_map<const TrackedResource*, ResourceState>> at_split_;
  std::vector<StateChange> changes_;
};

}  // namespace fp
