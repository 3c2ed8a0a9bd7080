// A part of a resource that is copied as one piece, and how its bytes are stored.
#pragma once

#include <tuple>

#include "d3d12/api/direct3d.h"
#include "format/ids.h"

namespace fp {

// `first` and `count` are bytes of a buffer, or slices of a volume. Other textures have 0 and 1.
struct Region {
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  uint64_t first = 0;
  uint64_t count = 1;

  auto operator<=>(const Region&) const = default;
  auto fields(this auto& s) { return std::tie(s.resource, s.subresource, s.first, s.count); }
};

struct SubresourcePlace {
  uint32_t mip = 0;
  uint32_t slice = 0;
  uint32_t plane = 0;
};

inline bool is_buffer(const D3D12_RESOURCE_DESC& desc) {
  return desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
}

uint32_t array_size(const D3D12_RESOURCE_DESC& desc);
uint32_t subresource_count(const D3D12_RESOURCE_DESC& desc);
uint32_t subresource_at(const D3D12_RESOURCE_DESC& desc, SubresourcePlace place);
SubresourcePlace place_of(const D3D12_RESOURCE_DESC& desc, uint32_t subresource);
Region whole_subresource(ObjectId id, const D3D12_RESOURCE_DESC& desc, uint32_t subresource);

// A region is stored sample by sample, then slice by slice, with its rows tightly packed. A buffer
// is one row.
struct Shape {
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  // The plane's own.
  uint64_t width = 0;
  uint32_t height = 1;
  uint32_t depth = 1;
  uint32_t samples = 1;
  uint64_t row_bytes = 0;  // 0 if the format has no known layout.
  uint32_t rows = 1;

  uint64_t bytes() const { return row_bytes * rows * depth * samples; }
};

Shape shape_of(const D3D12_RESOURCE_DESC& desc, const Region& region);

// The one texel size that does not divide the alignments of a copy.
constexpr uint32_t kOddTexelBytes = 12;
bool has_odd_texels(const Shape& shape);

// The most readback memory that a copy of the region takes, padding included.
uint64_t staging_bytes(const D3D12_RESOURCE_DESC& desc, const Region& region);

}  // namespace fp
