// Takes a call of Barrier apart.
#pragma once

#include "d3d12/api/call.h"
#include "d3d12/timeline/objects.h"

namespace fp {

struct EnhancedBarriers {
  std::vector<D3D12_TEXTURE_BARRIER> textures;
  std::vector<ObjectId> buffers;
  bool global = false;
};

// Empty for any other call.
EnhancedBarriers enhanced_barriers(const api::Call& call);

std::vector<uint32_t> subresources_in(const D3D12_TEXTURE_BARRIER& barrier,
                                      const D3D12_RESOURCE_DESC& desc);

Layouts layouts_after(const D3D12_TEXTURE_BARRIER& barrier);

// With UNDEFINED on both sides, it leaves the layout as it is, whatever that is.
bool only_flushes(const D3D12_TEXTURE_BARRIER& barrier);

// Once it is over, the subresources hold whatever was in their memory.
bool leaves_garbage(const D3D12_TEXTURE_BARRIER& barrier);

}  // namespace fp
