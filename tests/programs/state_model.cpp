#include "state_model.h"

#include <cstdio>

#include "d3d12/api/direct3d.h"

namespace scenes {
namespace {

const uint32_t kWrites = D3D12_RESOURCE_STATE_RENDER_TARGET |
                         D3D12_RESOURCE_STATE_UNORDERED_ACCESS | D3D12_RESOURCE_STATE_DEPTH_WRITE |
                         D3D12_RESOURCE_STATE_STREAM_OUT | D3D12_RESOURCE_STATE_COPY_DEST |
                         D3D12_RESOURCE_STATE_RESOLVE_DEST;
const uint32_t kTexturePromotions = D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE |
                                    D3D12_RESOURCE_STATE_COPY_DEST |
                                    D3D12_RESOURCE_STATE_COPY_SOURCE;

uint32_t states_of(uint32_t list_type) {
  const uint32_t copies = D3D12_RESOURCE_STATE_COPY_DEST | D3D12_RESOURCE_STATE_COPY_SOURCE;
  if (list_type == D3D12_COMMAND_LIST_TYPE_COPY) return copies;
  if (list_type == D3D12_COMMAND_LIST_TYPE_DIRECT) return UINT32_MAX;
  return copies | D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER |
         D3D12_RESOURCE_STATE_UNORDERED_ACCESS | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE |
         D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT;
}

bool promotes(StateModel::Sort sort, uint32_t to) {
  return sort == StateModel::Sort::BufferOrSimultaneous || (to & ~kTexturePromotions) == 0;
}

}  // namespace

void insist(bool holds, const char* rule, uint64_t actual, uint64_t asked) {
  if (holds) return;
  std::fprintf(stderr, "state checker: %s (found %#llx, against %#llx)\n", rule, actual, asked);
  std::fflush(nullptr);
  std::_Exit(1);
}

void StateModel::add(const void* resource, Sort sort, uint32_t subresources, uint32_t state) {
  resources_[resource] = {sort, std::vector(subresources, Subresource{state}), resource};
  evictions_.erase(resource);
}

void StateModel::set_filled(const void* resource, bool filled) {
  if (resources_.contains(resource)) resources_[resource].filled = filled;
}

void StateModel::place(const void* resource, const void* memory) {
  resources_[resource].memory = memory;
}

void StateModel::change_residency(const void* memory, int change) {
  change == 0 ? evictions_[memory] = 0 : evictions_[memory] -= change;
}

void StateModel::each(const void* resource, uint32_t subresource, auto step) {
  const auto found = resources_.find(resource);
  if (found == resources_.end()) return;
  auto& [sort, subresources, memory, filled] = found->second;
  insist(evictions_[memory] <= 0, "a use of evicted memory", evictions_[memory], 0);
  for (uint32_t index = 0; index < subresources.size(); ++index) {
    if (subresource != index && subresource != D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES) continue;
    subresources[index].touched = true;
    step(sort, subresources[index]);
  }
}

void StateModel::transition(const void* resource, uint32_t subresource, uint32_t from, uint32_t to,
                            uint32_t halves) {
  each(resource, subresource, [&](Sort sort, Subresource& now) {
    insist(sort != Sort::Fixed, "a barrier on an upload or readback buffer", now.state, from);
    insist(((from | to) & ~states_of(list_type_)) == 0, "a barrier that its queue cannot make",
           from, to);
    insist(from != to, "a barrier to the same state", now.state, to);
    insist(now.splitting == (halves == D3D12_RESOURCE_BARRIER_FLAG_END_ONLY),
           "half a split barrier is missing", now.state, from);
    // Shaders promote resources out of this checker's sight.
    const bool promotable = (now.state == 0 || (now.promoted && !((now.state | from) & kWrites))) &&
                            promotes(sort, from) && (from & now.state) == now.state;
    insist(from == now.state || promotable, "a barrier from the wrong state", now.state, from);
    insist(!now.just_copied || (to & kWrites), "a copy's source goes straight to a read-only state",
           now.state, to);
    const bool begins = halves == D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY;
    now = {.state = begins ? from : to, .splitting = begins, .touched = true};
  });
}

void StateModel::use(const void* resource, uint32_t subresource, uint32_t state) {
  if (state == D3D12_RESOURCE_STATE_COPY_DEST) set_filled(resource, true);
  insist(!resources_.contains(resource) || resources_[resource].filled,
         "a use of a placed target that nothing has filled", 0, state);
  each(resource, subresource, [&](Sort sort, Subresource& now) {
    insist(!now.splitting, "a use inside a split barrier", now.state, state);
    if ((now.state & state) != state) {
      const bool may = now.state == 0 || (now.promoted && !((now.state | state) & kWrites));
      insist(sort != Sort::Fixed && may && promotes(sort, state), "a use in the wrong state",
             now.state, state);
      now.state |= state;
      now.promoted = true;
    }
    now.just_copied = now.state == D3D12_RESOURCE_STATE_COPY_SOURCE && !now.promoted;
  });
}

void StateModel::end_submission() {
  for (auto& [resource, tracked] : resources_) {
    for (Subresource& now : tracked.subresources) {
      const bool decays = tracked.sort == Sort::BufferOrSimultaneous ||
                          (list_type_ == D3D12_COMMAND_LIST_TYPE_COPY && now.touched) ||
                          (now.promoted && !(now.state & kWrites));
      if (decays && tracked.sort != Sort::Fixed) now = {};
      now.promoted = now.touched = now.just_copied = false;
    }
  }
}

}  // namespace scenes
