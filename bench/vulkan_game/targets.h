// The images that passes draw to.
#pragma once

#include "vulkan_game/pipelines.h"

namespace fp::bench {

constexpr Use kDrawnTo{
    .stages = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    .access = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
    .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
constexpr Use kDepthTested{.stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                     VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
                           .access = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                                     VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
                           .layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};

struct Target {
  Owned<VkImage> image;
  Owned<VkImageView> view;
};

// Between passes, a target whose memory is its own is in the layout kShaderRead.
struct Targets {
  Targets(const Gpu& gpu, const Options& options);

  // The depth is cleared each time.
  void begin_rendering(VkCommandBuffer list, uint32_t target, bool clears) const;
  void end_rendering(VkCommandBuffer list) const { end(list); }

  PFN_vkCmdBeginRenderingKHR begin;
  PFN_vkCmdEndRenderingKHR end;
  VkRect2D area;
  std::vector<Owned<VkDeviceMemory>> memory;
  std::array<Target, kTargets> colours;
  Target depth;
};

}  // namespace fp::bench
