// The fixed state of a draw, whether its pipeline or a call gives it.
#pragma once

#include <array>
#include <vector>

#include "vulkan/api/vulkan.h"

namespace fp::vk {

constexpr size_t kMostColours = 8;

struct VertexBinding {
  uint32_t number = 0;
  uint32_t stride = 0;
  bool per_instance = false;
  uint32_t divisor = 1;
};

struct VertexInput {
  std::vector<VertexBinding> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

// Vulkan's structures stand here without their chains.
struct DrawState {
  VertexInput input;
  VkPipelineInputAssemblyStateCreateInfo assembly{};
  uint32_t control_points = 0;
  std::vector<VkViewport> viewports;
  std::vector<VkRect2D> scissors;
  VkPipelineRasterizationStateCreateInfo raster{};
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  uint32_t sample_mask = UINT32_MAX;
  VkBool32 alpha_to_coverage = VK_FALSE;
  VkPipelineDepthStencilStateCreateInfo tests{.maxDepthBounds = 1};
  VkBool32 has_logic = VK_FALSE;
  VkLogicOp logic{};
  std::array<VkPipelineColorBlendAttachmentState, kMostColours> blends{};
  uint32_t masked_colours = 0;  // A bit for each to which writes are switched off.
  std::array<float, 4> blend_constants{};
};

// The pipeline's own, with those parts from the calls that it leaves to them.
DrawState merged(DrawState fixed, std::span<const VkDynamicState> dynamic, const DrawState& called);

}  // namespace fp::vk
