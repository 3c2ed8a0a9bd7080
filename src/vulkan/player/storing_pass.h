// Render passes that load and store every attachment, so that a replay starts from the same bytes
// as the live run, and what the program would not store is still seen.
#pragma once

#include "vulkan/player/gpu.h"

namespace fp::vk {

// It is compatible with the program's own.
struct StoringPass {
  StoringPass(const Gpu& gpu, const Object& original);

  Owned<VkRenderPass> pass;
  // The layouts in which it takes each attachment and its stencil: those of their first use. A
  // change at its start could be too late for a load that the program's dependencies do not name.
  std::vector<std::array<VkImageLayout, 2>> starts;
};

// The same for dynamic rendering, in what has been decoded.
void load_and_store(const VkRenderingInfo& info);

}  // namespace fp::vk
