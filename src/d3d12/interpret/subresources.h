// The subresources of a resource, and how the bytes of a region are stored.
#pragma once

#include "d3d12/api/direct3d.h"
#include "model/region.h"

namespace fp {

inline bool is_buffer(const D3D12_RESOURCE_DESC& desc) {
  return desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
}

uint32_t array_size(const D3D12_RESOURCE_DESC& desc);
uint32_t subresource_count(const D3D12_RESOURCE_DESC& desc);
uint32_t subresource_at(const D3D12_RESOURCE_DESC& desc, SubresourcePlace place);
SubresourcePlace place_of(const D3D12_RESOURCE_DESC& desc, uint32_t subresource);
Region whole_subresource(ObjectId id, const D3D12_RESOURCE_DESC& desc, uint32_t subresource);

Shape shape_of(const D3D12_RESOURCE_DESC& desc, const Region& region);

// The one texel size that does not divide the alignments of a copy.
constexpr uint32_t kOddTexelBytes = 12;
bool has_odd_texels(const Shape& shape);

// The most readback memory that a copy of the region takes, padding included.
uint64_t staging_bytes(const D3D12_RESOURCE_DESC& desc, const Region& region);

}  // namespace fp
