#include "d3d12/interpret/tile_map.h"

#include <gtest/gtest.h>

#include <array>

#include "d3d12/api/calls.h"

namespace fp {
namespace {

using Mapped = std::map<Tile, TileMemory>;

constexpr ObjectId kHeap{5};

// A mip of 2 by 2 tiles, one of a single tile, and two mips that are packed into two tiles.
class Tiles : public testing::Test {
 protected:
  ID3D12Heap* heap = api::pointer_for<ID3D12Heap>(kHeap);
  TileMap map{{{2, 2, 1}, {1, 1, 1}, {}, {}}, {2, 2, 2}};
};

TEST_F(Tiles, ARunGoesOnThroughRowsAndMips) {
  const D3D12_TILED_RESOURCE_COORDINATE start{1, 0};
  const D3D12_TILE_REGION_SIZE size{6};
  const std::array flags{D3D12_TILE_RANGE_FLAG_NONE, D3D12_TILE_RANGE_FLAG_SKIP,
                         D3D12_TILE_RANGE_FLAG_REUSE_SINGLE_TILE};
  const std::array<UINT, 3> offsets{10, 0, 20};
  const std::array<UINT, 3> counts{2, 1, 3};
  map.update({nullptr, 1, &start, &size, heap, 3, flags.data(), offsets.data(), counts.data()});
  EXPECT_EQ(map.mapped(), (Mapped{{{0, 0, 0, 1}, {kHeap, 10}},
                                  {{0, 0, 1, 0}, {kHeap, 11}},
                                  {{1}, {kHeap, 20}},
                                  {{2}, {kHeap, 20}},
                                  {{2, 0, 0, 1}, {kHeap, 20}}}));
  EXPECT_TRUE(map.is_packed(2) && !map.is_packed(1));
}

TEST_F(Tiles, NoRegionMeansAllOfThem) {
  const UINT first = 0;
  map.update({nullptr, 1, nullptr, nullptr, heap, 1, nullptr, &first});
  EXPECT_EQ(map.mapped().size(), 7U);

  const D3D12_TILED_RESOURCE_COORDINATE left{};
  const D3D12_TILED_RESOURCE_COORDINATE right{1};
  const D3D12_TILE_REGION_SIZE column{2, TRUE, 1, 2, 1};
  map.copy({nullptr, &right, nullptr, &left, &column}, map);
  EXPECT_EQ(map.mapped().at({0, 0, 1, 1}), (TileMemory{kHeap, 2}));

  const auto unmap = D3D12_TILE_RANGE_FLAG_NULL;
  map.update({nullptr, 1, nullptr, nullptr, nullptr, 1, &unmap});
  EXPECT_TRUE(map.mapped().empty());
}

}  // namespace
}  // namespace fp
