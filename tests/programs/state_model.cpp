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

void insist(bool holds, const char* rule, uint32_t actual, uint32_t asked) {
  if (holds) return;
  std::fprintf(stderr, "state checker: %s (it is in %#x, and %#x was named)\n", rule, actual,
               asked);
  std::fflush(nullptr);
  std::_Exit(1);
}

bool promotes(StateModel::Sort sort, uint32_t to) {
  return sort == StateModel::Sort::BufferOrSimultaneous || (to & ~kTexturePromotions) == 0;
}

}  // namespace

void StateModel::add(const void* resource, Sort sort, uint32_t subresources, uint32_t state) {
  resources_[resource] = {sort, std::vector(subresources, Subresource{state})};
}

void StateModel::each(const void* resource, uint32_t subresource, auto step) {
  const auto found = resources_.find(resource);
  if (found == resources_.end()) return;
  auto& [sort, subresources] = found->second;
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
                          (on_copy_queue_ && now.touched) ||
                          (now.promoted && !(now.state & kWrites));
      if (decays && tracked.sort != Sort::Fixed) now = {};
      now.promoted = now.touched = now.just_copied = false;
    }
  }
}

}  // namespace scenes
