// Moves a multisampled subresource to and from a buffer, bit for bit. Vulkan copies it only to
// another image, so it goes through a twin that our shaders can read or draw to.
#pragma once

#include "vulkan/interpret/resources.h"
#include "vulkan/player/staging.h"

namespace fp::vk {

// Holds all that the GPU needs until it has run. A sample takes at least a word in the buffer.
struct Twin {
  VkImageSubresourceLayers layers() const { return {aspect, 0, 0, 1}; }
  uint32_t texel_words() const { return std::max<uint32_t>(texel_bytes / kWord, 1); }
  uint64_t staged_bytes() const {
    return shape.width * shape.height * shape.samples * texel_words() * kWord;
  }

  Shape shape;
  VkFormat format{};
  VkImageAspectFlags aspect = 0;
  uint32_t texel_bytes = 0;
  Owned<VkDeviceMemory> memory;
  Owned<VkImage> image;
  Owned<VkImageView> view;
  Owned<VkDescriptorPool> pool;
  Owned<VkFramebuffer> framebuffer;
};

// Between the bytes of a capture and those of the buffer.
Bytes packed_samples(const Twin& twin, ByteView staged);
void unpack_samples(const Twin& twin, ByteView bytes, std::span<uint8_t> staged);

// Serves one thread at a time. Each method throws an Error where the device cannot do it.
class MultisampleCopies {
 public:
  explicit MultisampleCopies(const Gpu& gpu) : gpu_(gpu) {}

  // It is left ready to be copied to.
  Twin twin_for_reading(VkCommandBuffer list, const Object& image, const Region& region);
  // These two change the list's pipeline and bindings. The second leaves a twin to be copied from.
  void read(VkCommandBuffer list, Twin& twin, const Staged& to);
  Twin twin_for_writing(const Object& image, const Region& region);
  void write(VkCommandBuffer list, Twin& twin, const Staged& from);

 private:
  struct Drawing {
    Owned<VkRenderPass> pass;
    Owned<VkPipeline> pipeline;
  };

  Twin make_twin(const Object& image, const Region& region, bool is_drawn);
  void bind(VkCommandBuffer list, VkPipelineBindPoint point, Twin& twin, const Staged& buffer);
  Owned<VkShaderModule> module_of(std::span<const uint32_t> code);
  VkPipelineLayout layout();
  VkPipeline reader(bool of_floats);
  const Drawing& drawing(const Twin& twin);

  const Gpu& gpu_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  std::array<Owned<VkPipeline>, 2> readers_;
  std::map<std::tuple<VkFormat, VkImageAspectFlags, uint32_t>, Drawing> drawings_;
};

}  // namespace fp::vk
