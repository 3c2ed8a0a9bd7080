#include "d3d12/interpret/subresources.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "format/texel_format.h"

namespace fp {
namespace {

bool is_volume(const D3D12_RESOURCE_DESC& desc) {
  return desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D;
}

uint32_t mip_count(const D3D12_RESOURCE_DESC& desc) {
  return std::max<uint32_t>(desc.MipLevels, 1);
}

uint64_t at_mip(uint64_t size, uint32_t mip) {
  return std::max<uint64_t>(size >> std::min(mip, 63U), 1);
}

uint64_t divide_up(uint64_t size, uint32_t by) { return (size + by - 1) / by; }

}  // namespace

uint32_t array_size(const D3D12_RESOURCE_DESC& desc) {
  return is_volume(desc) ? 1 : std::max<uint32_t>(desc.DepthOrArraySize, 1);
}

uint32_t subresource_count(const D3D12_RESOURCE_DESC& desc) {
  return is_buffer(desc) ? 1 : mip_count(desc) * array_size(desc) * plane_count(desc.Format);
}

uint32_t subresource_at(const D3D12_RESOURCE_DESC& desc, SubresourcePlace place) {
  return place.mip + mip_count(desc) * (place.slice + array_size(desc) * place.plane);
}

SubresourcePlace place_of(const D3D12_RESOURCE_DESC& desc, uint32_t subresource) {
  const uint32_t layer = subresource / mip_count(desc);
  return {subresource % mip_count(desc), layer % array_size(desc), layer / array_size(desc)};
}

Region whole_subresource(ObjectId id, const D3D12_RESOURCE_DESC& desc, uint32_t subresource) {
  if (is_buffer(desc)) return {id, 0, 0, desc.Width};
  const uint32_t mip = place_of(desc, subresource).mip;
  return {id, subresource, 0, is_volume(desc) ? at_mip(desc.DepthOrArraySize, mip) : 1};
}

Shape shape_of(const D3D12_RESOURCE_DESC& desc, const Region& region) {
  if (is_buffer(desc)) return {.width = region.count, .row_bytes = region.count};
  const SubresourcePlace place = place_of(desc, region.subresource);
  const PlaneLayout plane = plane_layout(desc.Format, place.plane);
  const uint64_t width = divide_up(at_mip(desc.Width, place.mip), plane.subsample_x);
  const uint64_t height = divide_up(at_mip(desc.Height, place.mip), plane.subsample_y);
  return {.format = plane.format,
          .width = width,
          .height = static_cast<uint32_t>(height),
          .depth = static_cast<uint32_t>(region.count),
          .samples = std::max(desc.SampleDesc.Count, 1U),
          .row_bytes = divide_up(width, plane.block_width) * plane.block_bytes,
          .rows = static_cast<uint32_t>(divide_up(height, plane.block_height))};
}

bool has_odd_texels(const Shape& shape) {
  return typeless_format(shape.format) == DXGI_FORMAT_R32G32B32_TYPELESS;
}

uint64_t staging_bytes(const D3D12_RESOURCE_DESC& desc, const Region& region) {
  // Rows align to 256 bytes, but runtimes ask for 512 in formats with two planes.
  const Shape shape = shape_of(desc, region);
  // Rows and offsets of odd texels must be a whole number of them too.
  const bool odd = has_odd_texels(shape);
  const uint64_t unit = std::lcm(odd ? kOddTexelBytes : 1, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
  return align_up(shape.row_bytes, unit) * shape.rows * shape.depth * shape.samples +
         (odd ? unit : 0);
}

}  // namespace fp
