#include "d3d12/player/tile_buffer.h"

#include <utility>

#include "d3d12/interpret/tile_map.h"
#include "d3d12/player/barriers.h"

namespace fp {
namespace {

constexpr Region kWholeBuffer{.count = kTileBytes};

}  // namespace

size_t TileBuffer::read(ID3D12Resource* texture, const Region& tile) {
  move_to(D3D12_RESOURCE_STATE_COPY_DEST);
  copy_tile(texture, tile, D3D12_TILE_COPY_FLAG_SWIZZLED_TILED_RESOURCE_TO_LINEAR_BUFFER);
  move_to(D3D12_RESOURCE_STATE_COPY_SOURCE);
  return batch_.transfers->read(list_, buffer_.get(), kWholeBuffer);
}

void TileBuffer::write(ID3D12Resource* texture, const Region& tile, ByteView bytes) {
  move_to(D3D12_RESOURCE_STATE_COPY_DEST);
  batch_.transfers->write(list_, buffer_.get(), kWholeBuffer, bytes);
  move_to(D3D12_RESOURCE_STATE_COPY_SOURCE);
  copy_tile(texture, tile, D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE);
}

void TileBuffer::move_to(D3D12_RESOURCE_STATES state) {
  if (!buffer_)
    batch_.kept.push_back(buffer_ = gpu_.make_buffer(D3D12_HEAP_TYPE_DEFAULT, kTileBytes));
  Barriers barriers;
  barriers.add(buffer_.get(), 0, std::exchange(state_, state), state);
  barriers.flush(list_);
}

void TileBuffer::copy_tile(ID3D12Resource* texture, const Region& tile,
                           D3D12_TILE_COPY_FLAGS direction) {
  const D3D12_TILED_RESOURCE_COORDINATE start = Tile::at(tile.subresource, tile.first).coordinate();
  const D3D12_TILE_REGION_SIZE one{1};
  list_->CopyTiles(texture, &start, &one, buffer_.get(), 0, direction);
}

}  // namespace fp
