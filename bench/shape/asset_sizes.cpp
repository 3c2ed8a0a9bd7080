#include "shape/asset_sizes.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fp::bench {
namespace {

constexpr uint64_t kLargest = 32 * kMiB;
constexpr uint32_t kMeshEvery = 5;

// Most resources are small, and most bytes are in the few large ones.
uint64_t weight(uint32_t index) { return index % 61 == 60 ? 64 : index % 7 == 6 ? 8 : 1; }

TextureSize texture_of_size(uint32_t index, uint64_t bytes) {
  constexpr Texels kKinds[] = {Texels::Bc1, Texels::Bc3, Texels::Bc1, Texels::Rgba8};
  const Texels kind = kKinds[index / kMeshEvery % std::size(kKinds)];
  const bool has_mips = bytes >= 128 * 1024;
  const uint64_t texels = bytes * (has_mips ? 6 : 8) / bits_of_texel(kind);
  // Each mip is whole blocks.
  const uint32_t step = has_mips ? 4 << (kMostMips - 1) : 4;
  const uint32_t width = std::max(step, std::bit_floor(static_cast<uint32_t>(std::sqrt(texels))));
  return {.texels = kind,
          .width = width,
          .height = std::max<uint32_t>(step, texels / width / step * step),
          .mips = has_mips ? kMostMips : 1};
}

MeshSize mesh_of_size(uint64_t bytes) {
  constexpr uint32_t kIndicesEach = 3;
  const uint32_t count =
      std::max<uint64_t>(4, bytes / (sizeof(Vertex) + kIndicesEach * sizeof(uint32_t)));
  return {.vertices = count, .indices = count * kIndicesEach};
}

}  // namespace

uint64_t make_assets(const Options& options, const AssetMakers& makers) {
  const uint64_t wanted = options.data * kMiB;
  uint64_t made = 0, weight_left = 0;
  for (uint32_t index = 0; index < options.resources; ++index) weight_left += weight(index);
  for (uint32_t index = 0; index < options.resources; ++index) {
    const uint64_t left = wanted - std::min(wanted, made);
    const uint64_t share = std::min(kLargest, left * weight(index) / weight_left);
    weight_left -= weight(index);
    made += index % kMeshEvery == 0 ? makers.mesh(index, mesh_of_size(share))
                                    : makers.texture(index, texture_of_size(index, share));
  }
  return made;
}

uint64_t staging_bytes(const Options& options) {
  return std::min(2 * kLargest, 2 * kMiB * options.data + kMiB);
}

}  // namespace fp::bench
