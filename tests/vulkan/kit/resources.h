// Buffers and images, each with a model: the words that the scene has worked out it must hold.
#pragma once

#include <map>

#include "kit/scene.h"

namespace scenes {

constexpr uint32_t kSide = 16, kTexels = kSide * kSide;
constexpr VkRect2D kWhole{.extent = {kSide, kSide}};
constexpr VkRect2D kLeft{.extent = {8, kSide}};
constexpr VkRect2D kTop{.extent = {kSide, 4}};
constexpr VkRect2D kMiddle{.offset = {4, 2}, .extent = {8, 10}};
// 256 bytes, which every driver accepts as the offset of a descriptor.
constexpr uint32_t kAlignedWords = 64;

constexpr VkImageLayout kGeneral = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageLayout kTarget = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout kDepthTarget = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout kRead = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr VkImageLayout kCopyFrom = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kCopyTo = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
constexpr VkImageUsageFlags kCopied =
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr Part kStencil{.plane = 1};

struct BufferDesc {
  Words words = Words(16);
  bool mapped = false;
  bool addressed = false;
  bool concurrent = false;  // Among all the kit's queues.
  VkBufferUsageFlags more_usage = 0;
};

struct Buffer {
  operator VkBuffer() const { return handle; }
  VkDeviceSize size() const { return words.size() * 4; }

  // To mapped memory, and to the model.
  void write(const Words& given, uint32_t first = 0);
  // To the model alone.
  void model(const Words& given, uint32_t first = 0);
  Words range(uint32_t first, uint32_t count) const;
  // Of the model as it stands, from the word `first`. A `count` of 0 means to its end.
  void expect(const char* kind, uint32_t first = 0, uint32_t count = 0) const;

  std::string name;
  VkBuffer handle;
  VkDeviceMemory memory;
  uint32_t* mapped = nullptr;
  Words words;  // Empty once there is nothing to hold the buffer to.
};

// What add.comp does to 16 words, and the checkpoint that follows.
void model_add(Buffer& words, const Words& source, uint32_t value, uint32_t first = 0);

struct ImageDesc {
  VkImageCreateFlags flags = 0;
  VkFormat format = VK_FORMAT_R32_UINT;
  VkExtent3D extent{kSide, kSide, 1};
  uint32_t mips = 1, slices = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkImageTiling tiling = VK_IMAGE_TILING_OPTIMAL;
  VkImageUsageFlags usage = kCopied | VK_IMAGE_USAGE_SAMPLED_BIT;
  // Unless it is UNDEFINED or PREINITIALIZED, the image gets texels that all differ.
  VkImageLayout layout = kRead;
};

struct Image {
  operator VkImage() const { return handle; }
  VkImageAspectFlags aspects() const;
  bool is_depth() const { return aspects() & VK_IMAGE_ASPECT_DEPTH_BIT; }
  bool has_stencil() const { return aspects() & VK_IMAGE_ASPECT_STENCIL_BIT; }
  VkImageLayout target_layout() const { return is_depth() ? kDepthTarget : kTarget; }
  VkExtent3D extent(uint32_t mip) const;
  VkImageSubresourceLayers layers(Part part = {}) const;
  VkImageSubresourceRange all() const;
  // How many bytes each word of the model stands for.
  uint32_t width_of_word(Part part) const;

  // The model: a word for each texel of each sample, or two for each compressed block.
  Words& at(Part part = {});
  void paint(VkRect2D rect, uint32_t value, Part part = {}, uint32_t sample_mask = ~0U);
  void fill(uint32_t value, Part part = {});
  void expect(const char* kind, Part part = {});

  std::string name;
  ImageDesc desc;
  VkImage handle;
  VkDeviceMemory memory;
  VkImageView view;  // Of all of it.
  // Of each mip, after the commands that were recorded so far.
  std::vector<VkImageLayout> layouts;
  std::map<Part, Words> parts;  // Only those whose contents are defined.
};

// What atomic.comp does, given the product of its constants, and the checkpoint that follows.
void model_atomic(Image& image, uint32_t product);

}  // namespace scenes
