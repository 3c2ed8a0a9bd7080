// Moves single tiles of reserved textures to and from the CPU, through a buffer.
#pragma once

#include "d3d12/player/player.h"

namespace fp {

// Serves one list. The texture is in the state that Transfers asks for.
class TileBuffer {
 public:
  TileBuffer(const Gpu& gpu, ID3D12GraphicsCommandList* list, Batch& batch)
      : gpu_(gpu), list_(list), batch_(batch) {}

  size_t read(ID3D12Resource* texture, const Region& tile);
  void write(ID3D12Resource* texture, const Region& tile, ByteView bytes);

 private:
  void move_to(D3D12_RESOURCE_STATES state);
  void copy_tile(ID3D12Resource* texture, const Region& tile, D3D12_TILE_COPY_FLAGS direction);

  const Gpu& gpu_;
  ID3D12GraphicsCommandList* list_;
  Batch& batch_;
  Owned<ID3D12Resource> buffer_;
  D3D12_RESOURCE_STATES state_ = D3D12_RESOURCE_STATE_COMMON;
};

}  // namespace fp
