#include "d3d12/interpret/layouts.h"

namespace fp {
namespace {

bool is_for_compute_only(D3D12_BARRIER_LAYOUT layout) {
  return layout >= D3D12_BARRIER_LAYOUT_COMPUTE_QUEUE_COMMON &&
         layout <= D3D12_BARRIER_LAYOUT_COMPUTE_QUEUE_COPY_DEST;
}

bool allows(D3D12_COMMAND_LIST_TYPE type, D3D12_BARRIER_LAYOUT layout) {
  switch (layout) {
    case D3D12_BARRIER_LAYOUT_COMMON: return true;
    case D3D12_BARRIER_LAYOUT_GENERIC_READ:
    case D3D12_BARRIER_LAYOUT_UNORDERED_ACCESS:
    case D3D12_BARRIER_LAYOUT_SHADER_RESOURCE:
    case D3D12_BARRIER_LAYOUT_COPY_SOURCE:
    case D3D12_BARRIER_LAYOUT_COPY_DEST: return type != D3D12_COMMAND_LIST_TYPE_COPY;
    case D3D12_BARRIER_LAYOUT_VIDEO_DECODE_READ:
    case D3D12_BARRIER_LAYOUT_VIDEO_DECODE_WRITE:
    case D3D12_BARRIER_LAYOUT_VIDEO_PROCESS_READ:
    case D3D12_BARRIER_LAYOUT_VIDEO_PROCESS_WRITE:
    case D3D12_BARRIER_LAYOUT_VIDEO_ENCODE_READ:
    case D3D12_BARRIER_LAYOUT_VIDEO_ENCODE_WRITE:
    case D3D12_BARRIER_LAYOUT_VIDEO_QUEUE_COMMON: return false;
    default:
      return type == (is_for_compute_only(layout) ? D3D12_COMMAND_LIST_TYPE_COMPUTE
                                                  : D3D12_COMMAND_LIST_TYPE_DIRECT);
  }
}

// It waits for all earlier work, whatever that did, and holds up all that follows.
D3D12_TEXTURE_BARRIER whole_barrier(ID3D12Resource* texture, uint32_t subresource,
                                    D3D12_BARRIER_LAYOUT from, D3D12_BARRIER_LAYOUT to) {
  return {.SyncBefore = D3D12_BARRIER_SYNC_ALL,
          .SyncAfter = D3D12_BARRIER_SYNC_ALL,
          .LayoutBefore = from,
          .LayoutAfter = to,
          .pResource = texture,
          .Subresources = {subresource}};
}

D3D12_TEXTURE_BARRIER half_of_split(ID3D12Resource* texture, uint32_t subresource,
                                    const Layouts& split,
                                    D3D12_BARRIER_SYNC D3D12_TEXTURE_BARRIER::* open_side) {
  D3D12_TEXTURE_BARRIER half = whole_barrier(texture, subresource, split.now, split.next);
  half.*open_side = D3D12_BARRIER_SYNC_SPLIT;
  half.AccessBefore = split.access_before;
  half.AccessAfter = split.access_after;
  return half;
}

}  // namespace

D3D12_RESOURCE_STATES state_like(D3D12_BARRIER_LAYOUT layout) {
  switch (layout) {
    case D3D12_BARRIER_LAYOUT_COMMON:
    case D3D12_BARRIER_LAYOUT_UNDEFINED: return D3D12_RESOURCE_STATE_COMMON;
    case D3D12_BARRIER_LAYOUT_RENDER_TARGET: return D3D12_RESOURCE_STATE_RENDER_TARGET;
    case D3D12_BARRIER_LAYOUT_DEPTH_STENCIL_WRITE: return D3D12_RESOURCE_STATE_DEPTH_WRITE;
    case D3D12_BARRIER_LAYOUT_DEPTH_STENCIL_READ: return D3D12_RESOURCE_STATE_DEPTH_READ;
    case D3D12_BARRIER_LAYOUT_RESOLVE_DEST: return D3D12_RESOURCE_STATE_RESOLVE_DEST;
    case D3D12_BARRIER_LAYOUT_UNORDERED_ACCESS:
    case D3D12_BARRIER_LAYOUT_DIRECT_QUEUE_COMMON:
    case D3D12_BARRIER_LAYOUT_DIRECT_QUEUE_UNORDERED_ACCESS:
    case D3D12_BARRIER_LAYOUT_COMPUTE_QUEUE_COMMON:
    case D3D12_BARRIER_LAYOUT_COMPUTE_QUEUE_UNORDERED_ACCESS:
      return D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
    case D3D12_BARRIER_LAYOUT_COPY_DEST:
    case D3D12_BARRIER_LAYOUT_DIRECT_QUEUE_COPY_DEST:
    case D3D12_BARRIER_LAYOUT_COMPUTE_QUEUE_COPY_DEST: return D3D12_RESOURCE_STATE_COPY_DEST;
    default: return D3D12_RESOURCE_STATE_GENERIC_READ;
  }
}

bool queue_allows(D3D12_COMMAND_LIST_TYPE type, const Layouts& layouts) {
  return allows(type, layouts.now) && allows(type, layouts.next);
}

D3D12_COMMAND_LIST_TYPE list_type_for(const Layouts& layouts) {
  return is_for_compute_only(layouts.now) || is_for_compute_only(layouts.next)
             ? D3D12_COMMAND_LIST_TYPE_COMPUTE
             : D3D12_COMMAND_LIST_TYPE_DIRECT;
}

void LayoutBarriers::to_common(ID3D12Resource* texture, uint32_t subresource, const Layouts& from) {
  if (from.splitting()) {
    rounds_[0].push_back(
        half_of_split(texture, subresource, from, &D3D12_TEXTURE_BARRIER::SyncBefore));
  }
  if (from.next != D3D12_BARRIER_LAYOUT_COMMON) {
    rounds_[1].push_back(
        whole_barrier(texture, subresource, from.next, D3D12_BARRIER_LAYOUT_COMMON));
  }
}

void LayoutBarriers::from_common(ID3D12Resource* texture, uint32_t subresource, const Layouts& to) {
  // A barrier from UNDEFINED is right whatever the layout.
  if (to.now != D3D12_BARRIER_LAYOUT_COMMON && !to.undefined()) {
    rounds_[0].push_back(whole_barrier(texture, subresource, D3D12_BARRIER_LAYOUT_COMMON, to.now));
  }
  if (to.splitting()) {
    rounds_[1].push_back(
        half_of_split(texture, subresource, to, &D3D12_TEXTURE_BARRIER::SyncAfter));
  }
}

std::vector<D3D12_BARRIER_GROUP> LayoutBarriers::rounds() const {
  std::vector<D3D12_BARRIER_GROUP> groups;
  for (const auto& round : rounds_) {
    if (round.empty()) continue;
    groups.push_back({.Type = D3D12_BARRIER_TYPE_TEXTURE,
                      .NumBarriers = static_cast<UINT32>(round.size()),
                      .pTextureBarriers = round.data()});
  }
  return groups;
}

}  // namespace fp
