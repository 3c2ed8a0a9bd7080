// The game's textures and meshes, placed in large blocks of memory and filled once.
#pragma once

#include "shape/asset_sizes.h"
#include "shape/timed_run.h"
#include "vulkan_game/gpu.h"

namespace fp::bench {

struct Texture {
  Owned<VkImage> image;  // In the layout kShaderRead.
  Owned<VkImageView> view;
  TextureSize size;
};

// The indices follow the vertices.
struct Mesh {
  Owned<VkBuffer> buffer;
  MeshSize size;
};

struct Assets {
  std::vector<Owned<VkDeviceMemory>> blocks;
  std::vector<Texture> textures;
  std::vector<Mesh> meshes;
  uint64_t bytes = 0;
};

Assets load_assets(const Gpu& gpu, const Options& options);

// Times a plain copy of all the assets to readback memory, which a capture's copies are held to.
ReadbackSeconds time_readback(const Gpu& gpu, const Assets& assets);

}  // namespace fp::bench
