#include "vulkan_game/assets.h"

#include <utility>

#include "base/text.h"

namespace fp::bench {
namespace {

// The largest block of texels, of which an offset in a copy must be a multiple.
constexpr uint64_t kCopyStep = 16;

uint64_t bytes_of(const TextureSize& size, uint32_t mip) {
  return uint64_t{size.width >> mip} * (size.height >> mip) * bits_of_texel(size.texels) / 8;
}

uint64_t bytes_of(const TextureSize& size) {
  uint64_t all = 0;
  for (uint32_t mip = 0; mip < size.mips; ++mip) all += bytes_of(size, mip);
  return all;
}

uint64_t bytes_of(const MeshSize& size) {
  return uint64_t{size.vertex_bytes()} + size.index_bytes();
}

// Its mips lie in a buffer with no padding, from `start` on.
std::vector<VkBufferImageCopy> regions_of(const TextureSize& size, uint64_t start) {
  std::vector<VkBufferImageCopy> regions;
  for (uint32_t mip = 0; mip < size.mips; start += bytes_of(size, mip++)) {
    regions.push_back({.bufferOffset = start,
                       .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                            .mipLevel = mip,
                                            .layerCount = 1},
                       .imageExtent = {size.width >> mip, size.height >> mip, 1}});
  }
  return regions;
}

class Loader {
 public:
  Loader(const Gpu& gpu, Assets& assets, const Options& options)
      : gpu_(gpu),
        assets_(assets),
        read_back_(options.readback != 0),
        staging_bytes_(staging_bytes(options)),
        staging_(gpu.make_buffer(staging_bytes_, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Memory::Upload)),
        list_(gpu.make_list()) {
    list_.open();
  }

  uint64_t add_texture(uint32_t seed, const TextureSize& size) {
    constexpr VkFormat kFormats[] = {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_BC3_UNORM_BLOCK,
                                     VK_FORMAT_R8G8B8A8_UNORM};
    const VkFormat format = kFormats[std::to_underlying(size.texels)];
    const std::vector<VkBufferImageCopy> regions = regions_of(size, stage(bytes_of(size)));
    Random random(seed);
    for (uint32_t mip = 0; mip < size.mips; ++mip) {
      const uint32_t rows = (size.height >> mip) / (size.texels == Texels::Rgba8 ? 1 : 4);
      const uint64_t row_bytes = bytes_of(size, mip) / rows;
      for (uint32_t row = 0; row < rows; ++row)
        fill_texels(size.texels,
                    staged<uint64_t>(regions[mip].bufferOffset + row * row_bytes, row_bytes / 8),
                    random);
    }
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (read_back_) usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    Texture made{.image = gpu_.make_image(format, {size.width, size.height}, usage, size.mips),
                 .size = size};
    const VkImage image = made.image.get();
    place(textures_, image);
    made.view = gpu_.make_view(image, format);
    transition(list_.calls, image, {}, kCopiedTo);
    vkCmdCopyBufferToImage(list_.calls, staging_.handle.get(), image, kCopiedTo.layout, size.mips,
                           regions.data());
    transition(list_.calls, image, kCopiedTo, kSampled);
    gpu_.name(VK_OBJECT_TYPE_IMAGE, image, text("Texture {}", assets_.textures.size()));
    assets_.textures.push_back(std::move(made));
    return bytes_of(size);
  }

  uint64_t add_mesh(uint32_t seed, const MeshSize& size) {
    const VkBufferCopy all{.srcOffset = stage(bytes_of(size)), .size = bytes_of(size)};
    Random random(seed);
    fill_vertices(staged<Vertex>(all.srcOffset, size.vertices), random);
    fill_indices(staged<uint32_t>(all.srcOffset + size.vertex_bytes(), size.indices), size.vertices,
                 random);
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (read_back_) usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    Mesh made{.buffer = gpu_.make_unbound_buffer(all.size, usage), .size = size};
    place(buffers_, made.buffer.get());
    vkCmdCopyBuffer(list_.calls, staging_.handle.get(), made.buffer.get(), 1, &all);
    gpu_.name(VK_OBJECT_TYPE_BUFFER, made.buffer.get(), text("Mesh {}", assets_.meshes.size()));
    assets_.meshes.push_back(std::move(made));
    return all.size;
  }

  void finish() const {
    memory_barrier(list_.calls, kCopiedTo, kAnyRead);
    gpu_.run(list_);
  }

 private:
  struct OpenBlock {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    uint32_t types = 0;
    uint64_t used = 0;
  };

  template <class T>
  std::span<T> staged(uint64_t offset, uint64_t count) const {
    return {reinterpret_cast<T*>(staging_.mapped + offset), count};
  }

  uint64_t stage(uint64_t size) {
    if (staged_ + size > staging_bytes_) {
      finish();
      list_.open();
      staged_ = 0;
    }
    return std::exchange(staged_, round_up(staged_ + size, kCopyStep));
  }

  template <class Handle>
  void place(OpenBlock& open, Handle resource) {
    const VkMemoryRequirements needs = gpu_.needs(resource);
    uint64_t offset = round_up(open.used, needs.alignment);
    if (needs.memoryTypeBits != open.types || offset + needs.size > kHeapBytes) {
      open.types = needs.memoryTypeBits;
      open.memory =
          assets_.blocks
              .emplace_back(gpu_.allocate({.size = kHeapBytes, .memoryTypeBits = open.types}))
              .get();
      offset = 0;
    }
    open.used = offset + needs.size;
    gpu_.bind(resource, open.memory, offset);
  }

  const Gpu& gpu_;
  Assets& assets_;
  bool read_back_;
  uint64_t staging_bytes_;
  Buffer staging_;
  uint64_t staged_ = 0;
  List list_;
  OpenBlock textures_, buffers_;
};

}  // namespace

Assets load_assets(const Gpu& gpu, const Options& options) {
  Assets assets;
  Loader loader(gpu, assets, options);
  assets.bytes = make_assets(options, {.texture = std::bind_front(&Loader::add_texture, &loader),
                                       .mesh = std::bind_front(&Loader::add_mesh, &loader)});
  loader.finish();
  return assets;
}

ReadbackSeconds time_readback(const Gpu& gpu, const Assets& assets) {
  constexpr uint64_t kBufferBytes = 256 * kMiB;
  struct Place {
    size_t buffer;
    uint64_t offset;
  };
  std::vector<Place> places;
  std::vector<uint64_t> sizes{0};
  const auto add = [&](uint64_t size) {
    if (sizes.back() + size > kBufferBytes) sizes.push_back(0);
    places.push_back({.buffer = sizes.size() - 1, .offset = sizes.back()});
    sizes.back() += round_up(size, kCopyStep);
  };
  for (const Texture& texture : assets.textures) add(bytes_of(texture.size));
  for (const Mesh& mesh : assets.meshes) add(bytes_of(mesh.size));
  const List list = gpu.make_list();

  Stopwatch watch;
  std::vector<Buffer> buffers;
  for (const uint64_t size : sizes)
    buffers.push_back(gpu.make_buffer(size, VK_BUFFER_USAGE_TRANSFER_DST_BIT, Memory::Readback));
  const double allocating = watch.lap();

  const VkCommandBuffer calls = list.open();
  auto place = places.begin();
  for (const Texture& texture : assets.textures)
    transition(calls, texture.image.get(), kSampled, kCopiedFrom);
  for (const Texture& texture : assets.textures) {
    const auto [buffer, offset] = *place++;
    vkCmdCopyImageToBuffer(calls, texture.image.get(), kCopiedFrom.layout,
                           buffers[buffer].handle.get(), texture.size.mips,
                           regions_of(texture.size, offset).data());
  }
  for (const Mesh& mesh : assets.meshes) {
    const auto [buffer, offset] = *place++;
    const VkBufferCopy all{.dstOffset = offset, .size = bytes_of(mesh.size)};
    vkCmdCopyBuffer(calls, mesh.buffer.get(), buffers[buffer].handle.get(), 1, &all);
  }
  for (const Texture& texture : assets.textures)
    transition(calls, texture.image.get(), kCopiedFrom, kSampled);
  gpu.run(list);
  return {.allocating = allocating, .copying = watch.lap()};
}

}  // namespace fp::bench
