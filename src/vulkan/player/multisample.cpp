#include "vulkan/player/multisample.h"

#include <cmath>

#include "base/error.h"
#include "vulkan/player/transitions.h"

namespace fp::vk {
namespace {

constexpr uint32_t kGroupSide = 8;
constexpr VkShaderStageFlags kTwinStages =
    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

struct TwinConstants {
  uint32_t width, height, texel_words, sample, bit;
};

VkFormat format_of_words(uint32_t texel_bytes) {
  switch (texel_bytes) {
    case 1: return VK_FORMAT_R8_UINT;
    case 2: return VK_FORMAT_R16_UINT;
    case 4: return VK_FORMAT_R32_UINT;
    case 8: return VK_FORMAT_R32G32_UINT;
    case 16: return VK_FORMAT_R32G32B32A32_UINT;
    default: runtime_failed("multisampled texels of {} bytes cannot be copied", texel_bytes);
  }
}

VkImageSubresourceRange all_of_twin(const Twin& twin) {
  const uint32_t last = planes_of(twin.format) - 1;
  return {aspect_of(twin.format, 0) | aspect_of(twin.format, last), 0, 1, 0, 1};
}

// What a shader's 1.0 stands for. 0 where it sees the bits themselves.
double greatest_depth(const Twin& twin) {
  const uint32_t bits = facts_of(twin.format).depth_bits;
  return twin.aspect == VK_IMAGE_ASPECT_DEPTH_BIT && bits < 32 ? (1U << bits) - 1 : 0;
}

}  // namespace

Bytes packed_samples(const Twin& twin, ByteView staged) {
  const double greatest = greatest_depth(twin);
  if (twin.texel_bytes >= kWord && greatest == 0) return {staged.begin(), staged.end()};
  Bytes bytes(twin.shape.bytes());
  for (size_t i = 0; i < staged.size() / kWord; ++i) {
    uint32_t word = 0;
    std::memcpy(&word, &staged[i * kWord], kWord);
    if (greatest > 0) word = std::lround(std::bit_cast<float>(word) * greatest);
    std::memcpy(&bytes[i * twin.texel_bytes], &word, twin.texel_bytes);
  }
  return bytes;
}

void unpack_samples(const Twin& twin, ByteView bytes, std::span<uint8_t> staged) {
  const double greatest = greatest_depth(twin);
  if (twin.texel_bytes >= kWord && greatest == 0)
    return void(std::ranges::copy(bytes, staged.begin()));
  for (size_t i = 0; i < staged.size() / kWord; ++i) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[i * twin.texel_bytes], twin.texel_bytes);
    if (greatest > 0) word = std::bit_cast<uint32_t>(static_cast<float>(word / greatest));
    std::memcpy(&staged[i * kWord], &word, kWord);
  }
}

Twin MultisampleCopies::make_twin(const Object& image, const Region& region, bool is_drawn) {
  const Image& original = image_of(image);
  Twin twin{.shape = shape_of(image, region),
            .format = original.info.format,
            .aspect = aspect_of(original.info.format, original.place_of(region.subresource).plane)};
  twin.texel_bytes = twin.shape.row_bytes / twin.shape.width;
  const bool is_colour = twin.aspect == VK_IMAGE_ASPECT_COLOR_BIT;
  if (is_colour) twin.format = format_of_words(twin.texel_bytes);
  const VkImageUsageFlags attached =
      is_colour ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  const VkImageCreateInfo info{
      .sType = kTagOf<VkImageCreateInfo>,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = twin.format,
      .extent = original.extent_at(0),
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = original.info.samples,
      .usage = is_drawn ? attached | VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                        : VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImageFormatProperties possible{};
  gpu_.instance.GetPhysicalDeviceImageFormatProperties(gpu_.adapter, info.format, info.imageType,
                                                       info.tiling, info.usage, 0, &possible);
  if ((possible.sampleCounts & info.samples) == 0)
    runtime_failed("the device has no {} with {} samples, through which to copy it",
                   facts_of(twin.format).name, twin.shape.samples);
  if (twin.staged_bytes() > gpu_.properties.limits.maxStorageBufferRange)
    runtime_failed("its samples do not fit into one storage buffer");
  twin.image = FP_MAKE(gpu_, Image, info, "make a multisampled image");
  VkMemoryRequirements needs;
  gpu_.functions.GetImageMemoryRequirements(gpu_.device, twin.image.get(), &needs);
  twin.memory = gpu_.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  api::check(gpu_.functions.BindImageMemory(gpu_.device, twin.image.get(), twin.memory.get(), 0),
             "bind a multisampled image");
  const VkImageViewCreateInfo view{.sType = kTagOf<VkImageViewCreateInfo>,
                                   .image = twin.image.get(),
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = twin.format,
                                   .subresourceRange = {twin.aspect, 0, 1, 0, 1}};
  twin.view = FP_MAKE(gpu_, ImageView, view, "make a view");
  const VkDescriptorPoolSize sizes[]{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1}};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = std::size(sizes),
                                        .pPoolSizes = sizes};
  twin.pool = FP_MAKE(gpu_, DescriptorPool, pool, "make a descriptor pool");
  return twin;
}

VkPipelineLayout MultisampleCopies::layout() {
  if (layout_) return layout_.get();
  const VkDescriptorSetLayoutBinding bindings[]{
      {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, kTwinStages},
      {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, kTwinStages}};
  const VkDescriptorSetLayoutCreateInfo set{.sType = kTagOf<VkDescriptorSetLayoutCreateInfo>,
                                            .bindingCount = std::size(bindings),
                                            .pBindings = bindings};
  set_layout_ = FP_MAKE(gpu_, DescriptorSetLayout, set, "make a layout");
  const VkDescriptorSetLayout only = set_layout_.get();
  const VkPushConstantRange constants{kTwinStages, 0, sizeof(TwinConstants)};
  const VkPipelineLayoutCreateInfo info{.sType = kTagOf<VkPipelineLayoutCreateInfo>,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &only,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &constants};
  return (layout_ = FP_MAKE(gpu_, PipelineLayout, info, "make a layout")).get();
}

void MultisampleCopies::bind(VkCommandBuffer list, VkPipelineBindPoint point, Twin& twin,
                             const Staged& buffer) {
  const Functions& vk = gpu_.functions;
  const VkDescriptorSetLayout only = set_layout_.get();
  const VkDescriptorSetAllocateInfo info{.sType = kTagOf<VkDescriptorSetAllocateInfo>,
                                         .descriptorPool = twin.pool.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &only};
  VkDescriptorSet set = nullptr;
  api::check(vk.AllocateDescriptorSets(gpu_.device, &info, &set), "allocate a descriptor set");
  const VkDescriptorBufferInfo words{buffer.block->buffer.get(), buffer.offset, buffer.size};
  const VkDescriptorImageInfo samples{.imageView = twin.view.get(),
                                      .imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  const VkWriteDescriptorSet writes[]{{.sType = kTagOf<VkWriteDescriptorSet>,
                                       .dstSet = set,
                                       .descriptorCount = 1,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       .pBufferInfo = &words},
                                      {.sType = kTagOf<VkWriteDescriptorSet>,
                                       .dstSet = set,
                                       .dstBinding = 1,
                                       .descriptorCount = 1,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                       .pImageInfo = &samples}};
  vk.UpdateDescriptorSets(gpu_.device, point == VK_PIPELINE_BIND_POINT_COMPUTE ? 2 : 1, writes, 0,
                          nullptr);
  vk.CmdBindDescriptorSets(list, point, layout(), 0, 1, &set, 0, nullptr);
}

Twin MultisampleCopies::twin_for_reading(VkCommandBuffer list, const Object& image,
                                         const Region& region) {
  Twin twin = make_twin(image, region, false);
  reader(twin.aspect == VK_IMAGE_ASPECT_DEPTH_BIT);
  full_barrier(
      gpu_, list,
      std::array{image_barrier(twin.image.get(), all_of_twin(twin), VK_IMAGE_LAYOUT_UNDEFINED,
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL)});
  return twin;
}

void MultisampleCopies::read(VkCommandBuffer list, Twin& twin, const Staged& to) {
  const Functions& vk = gpu_.functions;
  full_barrier(gpu_, list,
               std::array{image_barrier(twin.image.get(), all_of_twin(twin),
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                        VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)});
  vk.CmdBindPipeline(list, VK_PIPELINE_BIND_POINT_COMPUTE,
                     reader(twin.aspect == VK_IMAGE_ASPECT_DEPTH_BIT));
  bind(list, VK_PIPELINE_BIND_POINT_COMPUTE, twin, to);
  const TwinConstants constants{static_cast<uint32_t>(twin.shape.width), twin.shape.height,
                                twin.texel_words()};
  vk.CmdPushConstants(list, layout(), kTwinStages, 0, sizeof constants, &constants);
  vk.CmdDispatch(list, (constants.width + kGroupSide - 1) / kGroupSide,
                 (constants.height + kGroupSide - 1) / kGroupSide, twin.shape.samples);
}

Twin MultisampleCopies::twin_for_writing(const Object& image, const Region& region) {
  Twin twin = make_twin(image, region, true);
  const VkImageView view = twin.view.get();
  const VkFramebufferCreateInfo info{.sType = kTagOf<VkFramebufferCreateInfo>,
                                     .renderPass = drawing(twin).pass.get(),
                                     .attachmentCount = 1,
                                     .pAttachments = &view,
                                     .width = static_cast<uint32_t>(twin.shape.width),
                                     .height = twin.shape.height,
                                     .layers = 1};
  twin.framebuffer = FP_MAKE(gpu_, Framebuffer, info, "make a framebuffer");
  return twin;
}

// A shader cannot give a stencil value on every device, so each bit has a draw of its own.
void MultisampleCopies::write(VkCommandBuffer list, Twin& twin, const Staged& from) {
  const Functions& vk = gpu_.functions;
  TwinConstants constants{static_cast<uint32_t>(twin.shape.width), twin.shape.height,
                          twin.texel_words()};
  const VkClearValue zeroes{};
  const VkRenderPassBeginInfo begin{.sType = kTagOf<VkRenderPassBeginInfo>,
                                    .renderPass = drawing(twin).pass.get(),
                                    .framebuffer = twin.framebuffer.get(),
                                    .renderArea = {.extent = {constants.width, constants.height}},
                                    .clearValueCount = 1,
                                    .pClearValues = &zeroes};
  const VkViewport all{.width = static_cast<float>(constants.width),
                       .height = static_cast<float>(constants.height),
                       .maxDepth = 1};
  const auto move = [&](VkImageLayout before, VkImageLayout after) {
    full_barrier(gpu_, list,
                 std::array{image_barrier(twin.image.get(), all_of_twin(twin), before, after)});
  };
  move(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  vk.CmdBindPipeline(list, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing(twin).pipeline.get());
  bind(list, VK_PIPELINE_BIND_POINT_GRAPHICS, twin, from);
  vk.CmdBeginRenderPass(list, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vk.CmdSetViewport(list, 0, 1, &all);
  vk.CmdSetScissor(list, 0, 1, &begin.renderArea);
  const uint32_t last_bit = twin.aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 0x80 : 1;
  for (; constants.sample < twin.shape.samples; ++constants.sample) {
    for (constants.bit = 1; constants.bit <= last_bit; constants.bit *= 2) {
      vk.CmdSetStencilWriteMask(list, VK_STENCIL_FACE_FRONT_AND_BACK, constants.bit);
      vk.CmdPushConstants(list, layout(), kTwinStages, 0, sizeof constants, &constants);
      vk.CmdDraw(list, 3, 1, 0, 0);
    }
  }
  vk.CmdEndRenderPass(list);
  move(VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

}  // namespace fp::vk
