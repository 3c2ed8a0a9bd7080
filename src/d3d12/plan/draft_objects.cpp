#include "d3d12/plan/draft_objects.h"

namespace fp {

void swap_states(std::span<NewState> states, Objects& objects) {
  for (auto& [resource, state] : states) {
    std::swap(resource->state, state);
    if (resource->state.active != state.active)
      objects.set_active(*resource, resource->state.active);
  }
}

std::vector<NewState> DraftObjects::take_changes() {
  std::vector<NewState> changes;
  for (auto& [id, draft] : drafts_) {
    if (draft.copy.state != draft.original->state)
      changes.push_back({draft.original, std::move(draft.copy.state)});
  }
  return changes;
}

TrackedResource* DraftObjects::resource(ObjectId id) {
  if (const auto found = drafts_.find(id); found != drafts_.end() && found->second.named)
    return &found->second.copy;
  TrackedResource* const original = real_.resource(id);
  if (!original) return nullptr;
  Draft& draft = drafts_.try_emplace(id, *original).first->second;
  draft.named = true;
  return &draft.copy;
}

std::vector<TrackedResource*> DraftObjects::inactive() {
  if (!std::exchange(knows_all_inactive_, true)) {
    for (TrackedResource* each : drafts_of(real_.inactive())) set_active(*each, each->state.active);
  }
  return {inactive_drafts_.begin(), inactive_drafts_.end()};
}

void DraftObjects::set_active(TrackedResource& resource, bool active) {
  resource.state.active = active;
  active ? void(inactive_drafts_.erase(&resource)) : void(inactive_drafts_.insert(&resource));
}

std::vector<TrackedResource*> DraftObjects::drafts_of(std::vector<TrackedResource*> originals) {
  for (TrackedResource*& each : originals)
    each = &drafts_.try_emplace(each->info.id, *each).first->second.copy;
  return originals;
}

}  // namespace fp
