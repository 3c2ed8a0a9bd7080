// A device and short ways to use it, for the Vulkan scenes. Unless a scene says otherwise, an image
// is 16 by 16 words and a buffer is 16 words.
#pragma once

#include <deque>

#include "kit/commands.h"

namespace scenes {

// The bindings of the usual layout.
enum Slot : uint8_t {
  kWords,   // A storage buffer that shaders write.
  kSource,  // One that they read.
  kUniform,
  kStorageImage,
  kSampled,
  kInput,
  kSourceTexels,
  kWordTexels,
};

constexpr VkDescriptorType kStorageBuffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

// What is written to one slot of a set.
struct Descriptor {
  // It points into this.
  VkWriteDescriptorSet write(VkDescriptorSet set) const;

  uint32_t binding;
  uint32_t element = 0;
  VkDescriptorType type;
  VkDescriptorBufferInfo buffer{};
  VkDescriptorImageInfo image{};
  VkBufferView texels = VK_NULL_HANDLE;
};

// For a binding of the usual layout.
VkDescriptorSetLayoutBinding usual_binding(Slot slot);
Descriptor whole(Slot slot, const Buffer& buffer);
Descriptor sixteen_words(Slot slot, const Buffer& buffer, uint32_t first);
Descriptor viewed(Slot slot, const Image& image, VkImageLayout layout);

struct Waits {
  VkSemaphore wait = VK_NULL_HANDLE, signal = VK_NULL_HANDLE;
  // For timeline semaphores.
  uint64_t wait_value = 0, signal_value = 0;
};

class Kit : public Device {
 public:
  explicit Kit(Needs needs = {});

  // The part of the scene that is captured. The end waits for the GPU, and then calls check().
  static void begin();
  void end();
  // Reads every resource that can be read, and fails unless it is as its model says.
  void check();

  Buffer& buffer(const std::string& name, const BufferDesc& desc = {});
  // With no memory yet.
  Buffer& unbound_buffer(const std::string& name, const BufferDesc& desc = {});
  // These skip the scene if the driver has no such image. A target also gets its usage and layout.
  Image& image(const std::string& name, const ImageDesc& desc = {});
  Image& target(const std::string& name, ImageDesc desc = {});
  bool offers(const ImageDesc& desc) const;
  VkImageView view(const Image& image, VkImageViewType type, const VkImageSubresourceRange& range);
  VkSampler sampler(VkSamplerAddressMode mode);
  void discard(Buffer& buffer);
  void discard(Image& image);

  Layout layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                VkDescriptorSetLayoutCreateFlags flags = 0, const void* next = nullptr);
  VkDescriptorSet empty_set(const Layout& layout);
  void write(VkDescriptorSet set, const std::vector<Descriptor>& descriptors) const;
  // Of the usual layout.
  VkDescriptorSet set(const std::vector<Descriptor>& descriptors);
  // In the layout that its first mip now has.
  Descriptor sampled(const Image& image) const;

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits stage, Shader shader);
  VkPipeline pipeline(const VkGraphicsPipelineCreateInfo& info);
  VkPipeline graphics(Shader fragment, VkRenderPass pass = VK_NULL_HANDLE);
  // `constants` has the id and then the value of each specialisation constant.
  VkPipeline compute(Shader shader, const Layout& layout, const Words& constants = {});
  // Of the usual layout, and made only once.
  VkPipeline compute(Shader shader);

  Commands& commands() { return commands(queue); }
  Commands& commands(Queue on, VkCommandBufferUsageFlags flags = 0,
                     const VkCommandBufferInheritanceInfo* secondary = nullptr);
  // Closes them. They must be for one queue.
  static void submit(const std::vector<Commands*>& all, const Waits& waits = {},
                     VkFence fence = VK_NULL_HANDLE);
  // Submits, and waits on a fence.
  void run(Commands& commands, const Waits& waits = {});

  Layout usual;

 private:
  Buffer& staging(const Bytes& bytes);
  void fill(Image& image);
  Bytes read(const Buffer& buffer);
  Bytes read(Image& image, Part part);

  VkDescriptorPool pool_ = VK_NULL_HANDLE;
  VkSampler clamped_;
  std::deque<Buffer> buffers_;
  std::deque<Image> images_;
  std::deque<Commands> commands_;
  std::map<const uint32_t*, VkPipeline> computes_;
  uint32_t next_texel_ = 0x1000;
};

}  // namespace scenes
