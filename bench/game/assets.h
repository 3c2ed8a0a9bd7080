// The game's textures and meshes, placed in large heaps and filled once.
#pragma once

#include <vector>

#include "game/gpu.h"
#include "shape/asset_sizes.h"

namespace fp::bench {

struct Mesh {
  Com<ID3D12Resource> buffer;
  D3D12_VERTEX_BUFFER_VIEW vertices;
  D3D12_INDEX_BUFFER_VIEW indices;
};

struct Assets {
  std::vector<Com<ID3D12Heap>> heaps;
  std::vector<Com<ID3D12Resource>> textures;  // In the state kShaderRead.
  std::vector<Mesh> meshes;
  Descriptors views;  // One for each texture, which shaders cannot see.
  uint64_t bytes = 0;
};

Assets load_assets(Gpu& gpu, const Options& options);

// Where a resource's subresources lie in a buffer, from `start` on.
struct Footprints {
  Footprints(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc, uint64_t start);

  uint32_t count;
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT places[kMostMips];
  UINT rows[kMostMips];
  UINT64 row_bytes[kMostMips];
  // With the padding that the next resource needs.
  uint64_t size;
};

// The two ends of a copy between a texture's mip and a buffer.
D3D12_TEXTURE_COPY_LOCATION in_texture(ID3D12Resource* texture, uint32_t mip);
D3D12_TEXTURE_COPY_LOCATION in_buffer(ID3D12Resource* buffer,
                                      const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& place);

}  // namespace fp::bench
