// The kit's layouts and descriptor sets.
#include "kit/kit.h"

namespace scenes {
namespace {

constexpr VkDescriptorType kUsualTypes[] = {kStorageBuffer,
                                            kStorageBuffer,
                                            VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                            VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                            VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                            VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
                                            VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                            VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER};

}  // namespace

// All three pointers are set. Vulkan ignores those that the type has no use for, and so must a
// tool.
VkWriteDescriptorSet Descriptor::write(VkDescriptorSet set) const {
  return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          .dstSet = set,
          .dstBinding = binding,
          .dstArrayElement = element,
          .descriptorCount = 1,
          .descriptorType = type,
          .pImageInfo = &image,
          .pBufferInfo = &buffer,
          .pTexelBufferView = &texels};
}

VkDescriptorSetLayoutBinding usual_binding(Slot slot) {
  return {.binding = slot,
          .descriptorType = kUsualTypes[slot],
          .descriptorCount = 1,
          .stageFlags =
              slot == kInput ? VkShaderStageFlags{VK_SHADER_STAGE_FRAGMENT_BIT} : kUsedStages};
}

Descriptor whole(Slot slot, const Buffer& buffer) {
  return {.binding = slot,
          .type = kUsualTypes[slot],
          .buffer = {.buffer = buffer, .range = VK_WHOLE_SIZE}};
}

Descriptor sixteen_words(Slot slot, const Buffer& buffer, uint32_t first) {
  return {.binding = slot,
          .type = kUsualTypes[slot],
          .buffer = {.buffer = buffer, .offset = first * 4UL, .range = 64}};
}

Descriptor viewed(Slot slot, const Image& image, VkImageLayout layout) {
  return {.binding = slot,
          .type = kUsualTypes[slot],
          .image = {.imageView = image.view, .imageLayout = layout}};
}

Descriptor Kit::sampled(const Image& image) const {
  Descriptor descriptor = viewed(kSampled, image, image.layouts[0]);
  descriptor.image.sampler = clamped_;
  return descriptor;
}

VkSampler Kit::sampler(VkSamplerAddressMode mode) {
  return make(vkCreateSampler, vkDestroySampler,
              {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
               .addressModeU = mode,
               .addressModeV = mode,
               .addressModeW = mode,
               .maxLod = VK_LOD_CLAMP_NONE});
}

Layout Kit::layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                   VkDescriptorSetLayoutCreateFlags flags, const void* next) {
  const VkDescriptorSetLayout set =
      make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .pNext = next,
            .flags = flags,
            .bindingCount = count_of(bindings),
            .pBindings = bindings.data()});
  const VkPushConstantRange constants{.stageFlags = kUsedStages, .size = 32};
  return {.set = set,
          .pipeline = make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                           {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                            .setLayoutCount = 1,
                            .pSetLayouts = &set,
                            .pushConstantRangeCount = 1,
                            .pPushConstantRanges = &constants})};
}

VkDescriptorSet Kit::empty_set(const Layout& layout) {
  constexpr uint32_t kSets = 128;
  if (!pool_) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (int type = VK_DESCRIPTOR_TYPE_SAMPLER; type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; ++type)
      sizes.push_back({.type = static_cast<VkDescriptorType>(type), .descriptorCount = 2 * kSets});
    pool_ = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                  .maxSets = kSets,
                  .poolSizeCount = count_of(sizes),
                  .pPoolSizes = sizes.data()});
  }
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout.set};
  VkDescriptorSet made;
  ok(vkAllocateDescriptorSets(device, &info, &made));
  return made;
}

void Kit::write(VkDescriptorSet set, const std::vector<Descriptor>& descriptors) const {
  std::vector<VkWriteDescriptorSet> writes;
  for (const Descriptor& each : descriptors) writes.push_back(each.write(set));
  vkUpdateDescriptorSets(device, count_of(writes), writes.data(), 0, nullptr);
}

VkDescriptorSet Kit::set(const std::vector<Descriptor>& descriptors) {
  const VkDescriptorSet made = empty_set(usual);
  write(made, descriptors);
  return made;
}

}  // namespace scenes
