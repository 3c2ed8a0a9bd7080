// Finds barriers and uses that take a subresource to be in another state than it is.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "d3d12/check/touch.h"
#include "d3d12/interpret/resource_states.h"
#include "model/findings.h"

namespace fp {

class StateCheck {
 public:
  // Where a capture has enhanced barriers, a resource may need no legacy state. It is then checked
  // only from its first legacy transition to its first enhanced barrier.
  StateCheck(Objects& objects, Findings& findings, bool has_enhanced_barriers)
      : objects_(objects), findings_(findings), has_enhanced_barriers_(has_enhanced_barriers) {}

  void start_submission(D3D12_COMMAND_LIST_TYPE queue_type);
  void end_submission() { tracker_->decay(); }

  void use(const Touch& touch, EventSite at);
  void transition(TrackedResource& resource, const Transition& barrier, EventSite at);
  void present(const TrackedResource& back_buffer, EventSite at);
  void enhanced_barrier(ObjectId resource) { enhanced_.insert(resource); }

  // Barriers may have run that the capture lacks.
  void doubt() { doubtful_ = true; }
  void restart() { causes_.clear(); }

 private:
  bool follows(const TrackedResource& resource) const;
  SubresourceState after_use(TrackedResource& resource, uint32_t index, D3D12_RESOURCE_STATES use);
  bool may_leave(TrackedResource& resource, uint32_t index, const Transition& barrier);
  EventSite& cause(const TrackedResource& resource, uint32_t index);
  void report(Finding finding, const TrackedResource& resource, uint32_t index,
              std::string_view claim, D3D12_RESOURCE_STATES claimed);

  Objects& objects_;
  Findings& findings_;
  bool has_enhanced_barriers_;
  bool doubtful_ = false;
  std::optional<StateTracker> tracker_;
  std::unordered_set<ObjectId> legacy_;
  std::unordered_set<ObjectId> enhanced_;
  // The event that gave each subresource its state.
  std::unordered_map<ObjectId, std::vector<EventSite>> causes_;
};

}  // namespace fp
