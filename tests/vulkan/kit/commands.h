// An open command buffer, and short ways to record on it. They use only Vulkan 1.0.
#pragma once

#include "kit/device.h"
#include "kit/passes.h"

namespace scenes {

constexpr VkPipelineStageFlags kAllStages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
constexpr VkShaderStageFlags kUsedStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
constexpr VkPipelineBindPoint kCompute = VK_PIPELINE_BIND_POINT_COMPUTE;
constexpr VkPipelineBindPoint kGraphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
constexpr VkViewport kViewport{.width = kSide, .height = kSide, .maxDepth = 1};

// The push constants of nearly every shader.
struct Arguments {
  uint32_t value = 0, index = 0;
  float depth = 0;
};

// One set, and 32 bytes of push constants.
struct Layout {
  VkDescriptorSetLayout set;
  VkPipelineLayout pipeline;
};

struct Commands {
  operator VkCommandBuffer() const { return handle; }

  // Between everything, the host included.
  void barrier() const;
  void move(Image& image, VkImageLayout to) const;
  void move(Image& image, VkImageLayout to, uint32_t mip) const;
  void push(const Arguments& arguments) const;
  void bind(VkPipelineBindPoint point, VkDescriptorSet set, const Layout& layout,
            const Words& offsets = {}) const;
  void label(const char* name) const;
  void end_label() const;

  // Runs the bound compute pipeline, with a barrier after it.
  void dispatch(const Arguments& arguments, uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) const;
  // Binds the shader and a set of the usual layout.
  void use(Shader compute, VkDescriptorSet set) const;
  // These two record the call and a barrier, and do the same to the model.
  void add(Buffer& words, const Buffer& source, uint32_t value) const;
  void copy(Buffer& to, const Buffer& from, uint32_t first, uint32_t from_first,
            uint32_t count) const;
  // Of sample.comp, with the usual sampler.
  void sample(Buffer& words, Image& image) const;

  // It first moves the attachments that are loaded to the layout of a target.
  void begin(const Pass& pass, VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE) const;
  void set_up(VkPipeline pipeline, VkRect2D scissor = kWhole) const;
  void draw(VkPipeline pipeline, VkRect2D scissor, const Arguments& arguments) const;
  void bind_vertices(const Buffer& corners, const Buffer& values) const;
  void close();

  Kit* kit;
  VkCommandBuffer handle;
  VkCommandPool pool;
  Queue queue;
  bool closed = false;
};

}  // namespace scenes
