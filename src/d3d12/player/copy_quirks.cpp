#include "d3d12/player/copy_quirks.h"

#include "d3d12/interpret/subresources.h"

namespace fp {
namespace {

D3D12_RESOURCE_DESC depth_stencil(DXGI_FORMAT format) {
  return {.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
          .Width = 1024,
          .Height = 1024,
          .DepthOrArraySize = 1,
          .MipLevels = 1,
          .Format = format,
          .SampleDesc = {.Count = 1},
          .Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL};
}

uint64_t allocation_size(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc) {
  D3D12_RESOURCE_ALLOCATION_INFO info{};
  device->GetResourceAllocationInfo(&info, 0, 1, &desc);
  return info.SizeInBytes;
}

}  // namespace

CopyQuirks find_copy_quirks(ID3D12Device* device) {
  const D3D12_RESOURCE_DESC narrow = depth_stencil(DXGI_FORMAT_D24_UNORM_S8_UINT);
  const D3D12_RESOURCE_DESC wide = depth_stencil(DXGI_FORMAT_D32_FLOAT_S8X24_UINT);
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT stencil{};
  device->GetCopyableFootprints(&wide, 1, 1, 0, &stencil, nullptr, nullptr, nullptr);
  if (stencil.Footprint.Format != wide.Format) return {};
  // Only the size gives the wider depth away. A driver that merely pads it is taken for one too.
  return {.libvkd3d = true,
          .skips_depth24 = allocation_size(device, narrow) == allocation_size(device, wide)};
}

uint32_t copy_index(CopyQuirks quirks, const D3D12_RESOURCE_DESC& desc, uint32_t subresource) {
  if (!quirks.libvkd3d) return subresource;
  const SubresourcePlace place = place_of(desc, subresource);
  return subresource_at(desc, {.mip = place.mip, .slice = place.slice});
}

}  // namespace fp
