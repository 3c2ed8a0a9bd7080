#include "d3d12/timeline/enhanced_barriers.h"

#include "d3d12/api/calls.h"
#include "d3d12/timeline/region.h"

namespace fp {
namespace {

bool covers(const D3D12_BARRIER_SUBRESOURCE_RANGE& range, const D3D12_RESOURCE_DESC& desc,
            uint32_t subresource) {
  if (range.NumMipLevels == 0) {
    return range.IndexOrFirstMipLevel == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES ||
           range.IndexOrFirstMipLevel == subresource;
  }
  const auto within = [](uint32_t value, uint32_t first, uint32_t count) {
    return value >= first && value - first < count;
  };
  const SubresourcePlace place = place_of(desc, subresource);
  return within(place.mip, range.IndexOrFirstMipLevel, range.NumMipLevels) &&
         within(place.slice, range.FirstArraySlice, range.NumArraySlices) &&
         within(place.plane, range.FirstPlane, range.NumPlanes);
}

}  // namespace

EnhancedBarriers enhanced_barriers(const api::Call& call) {
  EnhancedBarriers all;
  const auto* barrier = call.as<api::list::Barrier>();
  if (!barrier || !barrier->pBarrierGroups) return all;
  for (const auto& group : std::span(barrier->pBarrierGroups, barrier->NumBarrierGroups)) {
    if (group.Type == D3D12_BARRIER_TYPE_GLOBAL) {
      all.global |= group.NumBarriers > 0;
    } else if (group.Type == D3D12_BARRIER_TYPE_TEXTURE && group.pTextureBarriers) {
      all.textures.insert(all.textures.end(), group.pTextureBarriers,
                          group.pTextureBarriers + group.NumBarriers);
    } else if (group.Type == D3D12_BARRIER_TYPE_BUFFER && group.pBufferBarriers) {
      for (const auto& each : std::span(group.pBufferBarriers, group.NumBarriers)) {
        all.buffers.push_back(api::id_of(each.pResource));
      }
    }
  }
  return all;
}

std::vector<uint32_t> subresources_in(const D3D12_TEXTURE_BARRIER& barrier,
                                      const D3D12_RESOURCE_DESC& desc) {
  std::vector<uint32_t> covered;
  for (uint32_t index = 0; index < subresource_count(desc); ++index) {
    if (covers(barrier.Subresources, desc, index)) covered.push_back(index);
  }
  return covered;
}

Layouts layouts_after(const D3D12_TEXTURE_BARRIER& barrier) {
  if (barrier.SyncAfter != D3D12_BARRIER_SYNC_SPLIT) return {barrier.LayoutAfter};
  return {barrier.LayoutBefore, barrier.LayoutAfter, barrier.AccessBefore, barrier.AccessAfter};
}

bool only_flushes(const D3D12_TEXTURE_BARRIER& barrier) {
  return barrier.LayoutBefore == D3D12_BARRIER_LAYOUT_UNDEFINED &&
         barrier.LayoutAfter == D3D12_BARRIER_LAYOUT_UNDEFINED;
}

bool leaves_garbage(const D3D12_TEXTURE_BARRIER& barrier) {
  return barrier.LayoutBefore == D3D12_BARRIER_LAYOUT_UNDEFINED &&
         !layouts_after(barrier).undefined();
}

}  // namespace fp
