// The game's descriptor sets, and the writes that change them in every frame.
#pragma once

#include "vulkan_game/assets.h"
#include "vulkan_game/targets.h"

namespace fp::bench {

class DescriptorSets {
 public:
  DescriptorSets(const Gpu& gpu, const Pipelines& pipelines, const Assets& assets,
                 const Options& options);

  void point_at(const Buffer& constants, const Buffer& lights, const Targets& targets) const;
  void write_layers(uint32_t frame) const;

  VkDescriptorSet object() const { return object_; }
  // The set that holds this slot of the draws' textures.
  VkDescriptorSet layers(uint32_t slot) const { return layers_[slot / layers_of_set_]; }
  // Its earlier target is that of the pass before.
  VkDescriptorSet of_pass(uint32_t pass) const;

 private:
  VkDevice device_;
  const Options options_;
  uint32_t layers_of_set_;
  std::vector<VkDescriptorImageInfo> textures_;
  Owned<VkDescriptorPool> pool_;
  VkDescriptorSet object_;
  std::vector<VkDescriptorSet> layers_;
  // One for each target, and then one with a texture in its place.
  std::vector<VkDescriptorSet> passes_;
};

}  // namespace fp::bench
