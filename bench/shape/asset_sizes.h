// Which textures and meshes a game has, and how large each is.
#pragma once

#include <functional>

#include "base/bytes.h"
#include "shape/contents.h"
#include "shape/options.h"

namespace fp::bench {

constexpr uint64_t kHeapBytes = 64 * kMiB;  // Of each block of memory that assets are placed in.
constexpr uint32_t kMostMips = 4;

struct TextureSize {
  Texels texels;
  uint32_t width, height, mips;
};

struct MeshSize {
  uint32_t vertex_bytes() const { return vertices * sizeof(Vertex); }
  uint32_t index_bytes() const { return indices * sizeof(uint32_t); }

  uint32_t vertices, indices;
};

// Each is given the asset's seed, and returns how many bytes of data it made.
struct AssetMakers {
  std::function<uint64_t(uint32_t, const TextureSize&)> texture;
  std::function<uint64_t(uint32_t, const MeshSize&)> mesh;
};

// Returns the bytes of all of them.
uint64_t make_assets(const Options& options, const AssetMakers& makers);

// Enough to upload any one asset.
uint64_t staging_bytes(const Options& options);

}  // namespace fp::bench
