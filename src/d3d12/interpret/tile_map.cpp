#include "d3d12/interpret/tile_map.h"

#include "d3d12/api/calls.h"

namespace fp {

TileMap::TileMap(const std::vector<D3D12_SUBRESOURCE_TILING>& subresources,
                 const D3D12_PACKED_MIP_INFO& packed) {
  const uint32_t mips = packed.NumStandardMips + packed.NumPackedMips;
  for (const D3D12_SUBRESOURCE_TILING& tiling : subresources) {
    const size_t mip = packed.NumPackedMips ? grids_.size() % mips : 0;
    if (packed.NumPackedMips == 0 || mip < packed.NumStandardMips) {
      grids_.push_back({tiling.WidthInTiles, tiling.HeightInTiles, tiling.DepthInTiles});
    } else {
      grids_.push_back(
          {mip == packed.NumStandardMips ? packed.NumTilesForPackedMips : 0, 1, 1, true});
    }
  }
}

std::vector<Tile> TileMap::tiles_in(D3D12_TILED_RESOURCE_COORDINATE start,
                                    const D3D12_TILE_REGION_SIZE& size) const {
  std::vector<Tile> tiles;
  if (start.Subresource >= grids_.size()) return tiles;
  while (start.Subresource > 0 && grids_[start.Subresource].width == 0) --start.Subresource;
  if (size.UseBox) {
    const Grid& grid = grids_[start.Subresource];
    for (uint32_t z = start.Z; z - start.Z < size.Depth && z < grid.depth; ++z) {
      for (uint32_t y = start.Y; y - start.Y < size.Height && y < grid.height; ++y) {
        for (uint32_t x = start.X; x - start.X < size.Width && x < grid.width; ++x) {
          tiles.push_back({start.Subresource, z, y, x});
        }
      }
    }
    return tiles;
  }
  // A run goes on through rows, slices and then subresources.
  for (Tile at{start.Subresource, start.Z, start.Y, start.X};
       tiles.size() < size.NumTiles && at.subresource < grids_.size();) {
    const Grid& grid = grids_[at.subresource];
    if (at.z >= grid.depth) {
      at = {at.subresource + 1};
    } else if (at.y >= grid.height) {
      at = {at.subresource, at.z + 1};
    } else if (at.x >= grid.width) {
      at = {at.subresource, at.z, at.y + 1};
    } else {
      tiles.push_back(at);
      ++at.x;
    }
  }
  return tiles;
}

void TileMap::set(const Tile& tile, TileMemory memory) {
  if (memory.heap == ObjectId::None) {
    mapped_.erase(tile);
  } else {
    mapped_[tile] = memory;
  }
}

void TileMap::update(const api::queue::UpdateTileMappings& call) {
  std::vector<Tile> tiles;
  const auto* starts = call.pResourceRegionStartCoordinates;
  for (uint32_t i = 0; i < call.NumResourceRegions; ++i) {
    // With no size, a region is one tile, or the whole resource if it has no start either.
    const auto region =
        tiles_in(starts ? starts[i] : D3D12_TILED_RESOURCE_COORDINATE{},
                 call.pResourceRegionSizes ? call.pResourceRegionSizes[i]
                                           : D3D12_TILE_REGION_SIZE{starts ? 1 : UINT_MAX});
    tiles.insert(tiles.end(), region.begin(), region.end());
  }
  auto tile = tiles.begin();
  for (uint32_t i = 0; i < call.NumRanges; ++i) {
    const auto flags = call.pRangeFlags ? call.pRangeFlags[i] : D3D12_TILE_RANGE_FLAG_NONE;
    const uint32_t first = call.pHeapRangeStartOffsets ? call.pHeapRangeStartOffsets[i] : 0;
    const uint32_t count = call.pRangeTileCounts ? call.pRangeTileCounts[i] : UINT_MAX;
    for (uint32_t done = 0; done < count && tile != tiles.end(); ++done, ++tile) {
      if (flags & D3D12_TILE_RANGE_FLAG_SKIP) continue;
      const uint32_t index = flags & D3D12_TILE_RANGE_FLAG_REUSE_SINGLE_TILE ? first : first + done;
      set(*tile, flags & D3D12_TILE_RANGE_FLAG_NULL ? TileMemory{}
                                                    : TileMemory{api::id_of(call.pHeap), index});
    }
  }
}

void TileMap::copy(const api::queue::CopyTileMappings& call, const TileMap& source) {
  // The two regions may overlap, so all is read first.
  std::vector<TileMemory> memory;
  for (const Tile& tile : source.tiles_in(*call.pSrcRegionStartCoordinate, *call.pRegionSize)) {
    const auto found = source.mapped_.find(tile);
    memory.push_back(found == source.mapped_.end() ? TileMemory{} : found->second);
  }
  const std::vector<Tile> tiles = tiles_in(*call.pDstRegionStartCoordinate, *call.pRegionSize);
  for (size_t i = 0; i < tiles.size() && i < memory.size(); ++i) set(tiles[i], memory[i]);
}

}  // namespace fp
