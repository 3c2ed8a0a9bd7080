// The ways in which a runtime's copies depart from Microsoft's rules.
#pragma once

#include <cstdint>

#include "d3d12/api/direct3d.h"

namespace fp {

struct CopyQuirks {
  // Wine's runtime hands copies to Vulkan much as they come. It takes a stencil plane's index for
  // an array slice, copies both planes between textures, does not clip a box to a small mip, and
  // copies between any two colour formats of one size.
  bool libvkd3d = false;
  // It also skips copies of 24-bit depth where the driver makes it keep 32 bits.
  bool skips_depth24 = false;
};

CopyQuirks find_copy_quirks(ID3D12Device* device);

// The index by which a copy must name a subresource.
uint32_t copy_index(CopyQuirks quirks, const D3D12_RESOURCE_DESC& desc, uint32_t subresource);

inline D3D12_TEXTURE_COPY_LOCATION texture_location(ID3D12Resource* texture, uint32_t index) {
  return {.pResource = texture,
          .Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX,
          .SubresourceIndex = index};
}

}  // namespace fp
