#include "d3d12/interpret/barriers.h"

#include "d3d12/interpret/subresources.h"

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

D3D12_RESOURCE_BARRIER legacy_barrier(const Transition& transition) {
  const auto [resource, subresource, before, after, begins, ends] = transition;
  return {.Flags = begins ? D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY
                   : ends ? D3D12_RESOURCE_BARRIER_FLAG_END_ONLY
                          : D3D12_RESOURCE_BARRIER_FLAG_NONE,
          .Transition = {api::pointer_for<ID3D12Resource>(resource), subresource, before, after}};
}

Range subresources_in(const Transition& barrier, const TrackedResource& resource) {
  const size_t count = resource.state.subresources.size();
  const uint64_t index = barrier.subresource;
  if (index == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES) return {0, count};
  return index < count ? Range{index, index + 1} : Range{};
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
