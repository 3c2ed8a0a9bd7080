#include "vulkan_game/descriptor_sets.h"

namespace fp::bench {
namespace {

VkWriteDescriptorSet one_write(VkDescriptorSet set, uint32_t binding, VkDescriptorType type) {
  return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          .dstSet = set,
          .dstBinding = binding,
          .descriptorCount = 1,
          .descriptorType = type};
}

}  // namespace

DescriptorSets::DescriptorSets(const Gpu& gpu, const Pipelines& pipelines, const Assets& assets,
                               const Options& options)
    : device_(gpu.device()), options_(options), layers_of_set_(pipelines.layers_of_set) {
  for (const Texture& texture : assets.textures)
    textures_.push_back({.imageView = texture.view.get(), .imageLayout = kShaderRead});
  constexpr uint32_t kPassSets = kTargets + 1;
  const uint32_t slots = table_slots(options.copies), layer_sets = slots / layers_of_set_;
  const VkDescriptorPoolSize sizes[] = {
      {.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, .descriptorCount = 1},
      {.type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .descriptorCount = slots + kPassSets},
      {.type = VK_DESCRIPTOR_TYPE_SAMPLER, .descriptorCount = kPassSets},
      {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .descriptorCount = kPassSets}};
  VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1 + layer_sets + kPassSets,
                                  .poolSizeCount = std::size(sizes),
                                  .pPoolSizes = sizes};
  if (options.bindless) pool.flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
  pool_ =
      gpu.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "making a descriptor pool");
  const auto allocate = [&](SetNumber number, uint32_t count) {
    const std::vector layouts(count, pipelines.sets[number].get());
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool_.get(),
                                           .descriptorSetCount = count,
                                           .pSetLayouts = layouts.data()};
    std::vector<VkDescriptorSet> made(count);
    check(vkAllocateDescriptorSets(device_, &info, made.data()), "making descriptor sets");
    return made;
  };
  object_ = allocate(kObjectSet, 1)[0];
  layers_ = allocate(kLayerSet, layer_sets);
  passes_ = allocate(kPassSet, kPassSets);
}

void DescriptorSets::point_at(const Buffer& constants, const Buffer& lights,
                              const Targets& targets) const {
  const VkDescriptorBufferInfo object{.buffer = constants.handle.get(), .range = kConstantsStep};
  const VkDescriptorBufferInfo lit{.buffer = lights.handle.get(), .range = VK_WHOLE_SIZE};
  std::vector<VkDescriptorImageInfo> earlier;
  for (const Target& target : targets.colours)
    earlier.push_back({.imageView = target.view.get(), .imageLayout = kShaderRead});
  earlier.push_back(textures_[0]);
  std::vector<VkWriteDescriptorSet> writes;
  writes.emplace_back(one_write(object_, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC))
      .pBufferInfo = &object;
  for (size_t index = 0; index < passes_.size(); ++index) {
    writes.emplace_back(one_write(passes_[index], kEarlierTarget, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE))
        .pImageInfo = &earlier[index];
    writes.emplace_back(one_write(passes_[index], kLights, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER))
        .pBufferInfo = &lit;
  }
  vkUpdateDescriptorSets(device_, writes.size(), writes.data(), 0, nullptr);
}

// Half go one by one, and half a table at a time. Every slot changes in every frame.
void DescriptorSets::write_layers(uint32_t frame) const {
  const uint32_t slots = table_slots(options_.copies);
  size_t texture = frame % textures_.size();
  std::array<VkDescriptorImageInfo, kLayerCount> sources;
  for (uint32_t table = 0; table < options_.copies / kLayerCount; ++table) {
    for (VkDescriptorImageInfo& source : sources) {
      source = textures_[texture];
      if (++texture == textures_.size()) texture = 0;
    }
    const uint32_t slot = table * kLayerCount % slots;
    VkWriteDescriptorSet write = one_write(layers(slot), 0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
    write.descriptorCount = table % 2 == 0 ? 1 : kLayerCount;
    for (uint32_t layer = 0; layer < kLayerCount; layer += write.descriptorCount) {
      write.dstArrayElement = slot % layers_of_set_ + layer;
      write.pImageInfo = &sources[layer];
      vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }
  }
}

// Where targets share memory, the first pass has no earlier one to read.
VkDescriptorSet DescriptorSets::of_pass(uint32_t pass) const {
  return passes_[options_.bindless && pass == 0 ? kTargets : (pass + kTargets - 1) % kTargets];
}

}  // namespace fp::bench
