// Which tiles of a reserved resource are mapped to which memory.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "d3d12/api/calls.h"
#include "format/ids.h"

namespace fp::api::queue {
struct UpdateTileMappings;
struct CopyTileMappings;
}  // namespace fp::api::queue

namespace fp {

constexpr uint64_t kTileBytes = D3D12_TILED_RESOURCE_TILE_SIZE_IN_BYTES;

struct Tile {
  uint32_t subresource = 0;
  uint32_t z = 0;
  uint32_t y = 0;
  uint32_t x = 0;

  auto operator<=>(const Tile&) const = default;

  // A Region of a tile has this as its `first`.
  uint64_t place() const { return x | uint64_t{y} << 16 | uint64_t{z} << 32; }
  static Tile at(uint32_t subresource, uint64_t place) {
    return {subresource, static_cast<uint16_t>(place >> 32), static_cast<uint16_t>(place >> 16),
            static_cast<uint16_t>(place)};
  }
  D3D12_TILED_RESOURCE_COORDINATE coordinate() const { return {x, y, z, subresource}; }
};

struct TileMemory {
  ObjectId heap = ObjectId::None;
  uint32_t index = 0;

  bool operator==(const TileMemory&) const = default;
};

class TileMap {
 public:
  // As GetResourceTiling gives them.
  TileMap(const std::vector<D3D12_SUBRESOURCE_TILING>& subresources,
          const D3D12_PACKED_MIP_INFO& packed);

  // The calls are untranslated. What lies outside the resource is ignored.
  void update(const api::queue::UpdateTileMappings& call);
  void copy(const api::queue::CopyTileMappings& call, const TileMap& source);

  // The smallest mips of a slice share their tiles, which are counted under the first of them.
  bool is_packed(uint32_t subresource) const { return grids_.at(subresource).packed; }
  const std::map<Tile, TileMemory>& mapped() const { return mapped_; }

 private:
  struct Grid {
    uint32_t width = 0;
    uint32_t height = 1;
    uint32_t depth = 1;
    bool packed = false;
  };

  std::vector<Tile> tiles_in(D3D12_TILED_RESOURCE_COORDINATE start,
                             const D3D12_TILE_REGION_SIZE& size) const;
  void set(const Tile& tile, TileMemory memory);

  std::vector<Grid> grids_;
  std::map<Tile, TileMemory> mapped_;
};

}  // namespace fp
