// The layout of the game's shaders, and its pipelines for each format of target.
#pragma once

#include "vulkan_game/gpu.h"

namespace fp::bench {

// A draw's constants, its textures, and what all draws of a pass share.
enum SetNumber : uint8_t { kObjectSet, kLayerSet, kPassSet };
enum PassBinding : uint8_t { kEarlierTarget, kSampler, kLights };

constexpr std::array kTargetFormats = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT};
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;
constexpr VkShaderStageFlags kPushedTo = VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

// The push constants. Only bindless.frag has the last.
struct Instance {
  std::array<float, 4> tint;
  uint32_t first_layer;
};

struct Pipelines {
  Pipelines(const Gpu& gpu, const Options& options);

  uint32_t layers_of_set;
  Owned<VkSampler> sampler;
  std::array<Owned<VkDescriptorSetLayout>, 3> sets;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> states[kTargetFormats.size()][kMaterials];
  Owned<VkPipeline> lights;
};

}  // namespace fp::bench
