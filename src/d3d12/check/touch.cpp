#include "d3d12/check/touch.h"

#include <algorithm>

namespace fp {

void add_touches(std::span<const Access> accesses, std::vector<Touch>& out) {
  const size_t before = out.size();
  for (const auto& [resource, region, use, format] : accesses) {
    const D3D12_RESOURCE_DESC& desc = resource->info.desc;
    if (is_buffer(desc)) {
      out.push_back({resource, {region.first, region.first + region.count}, use});
      continue;
    }
    Touch touch{resource, {region.subresource, region.subresource + uint64_t{1}}, use};
    if (desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D &&
        region != whole_subresource(region.resource, desc, region.subresource)) {
      touch.use.certainty = std::max(use.certainty, Certainty::Indexed);
    }
    Touch* last = out.size() > before ? &out.back() : nullptr;
    if (last && last->resource == resource && last->parts.end == touch.parts.first &&
        last->use.state == use.state && last->use.certainty == touch.use.certainty) {
      last->parts.end = touch.parts.end;
    } else {
      out.push_back(touch);
    }
  }
}

Range subresources_named(const TrackedResource& resource, uint32_t subresource) {
  const size_t count = resource.state.subresources.size();
  if (subresource == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES) return {0, count};
  return subresource < count ? Range{subresource, subresource + uint64_t{1}} : Range{};
}

}  // namespace fp
