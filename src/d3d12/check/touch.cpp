#include "d3d12/check/touch.h"

#include <algorithm>

namespace fp {

void add_touches(std::span<const Access> accesses, std::vector<Touch>& out) {
  const size_t before = out.size();
  for (const Access& access : accesses) {
    auto [resource, region, use, format, by_address] = access;
    // An acceleration structure's buffer has no state to keep.
    if (access.is_structure()) use.state = D3D12_RESOURCE_STATE_COMMON;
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
        last->use.state == use.state && last->use.writes == use.writes &&
        last->use.certainty == touch.use.certainty) {
      last->parts.end = touch.parts.end;
    } else {
      out.push_back(touch);
    }
  }
}

}  // namespace fp
