// Work whose cost to a tool can grow faster than the work does. It follows the frame's last pass.
#pragma once

#include "vulkan_game/targets.h"

namespace fp::bench {

// Again and again, the GPU writes an indirect command, and then runs it. Each needs a render pass
// of its own, since no copy can be made inside one.
class WrittenCommands {
 public:
  WrittenCommands(const Gpu& gpu, uint32_t count);

  // The list has all the state for a draw, and the target is still in the layout for it.
  void record(VkCommandBuffer list, VkPipelineLayout layout, const Targets& targets,
              uint32_t target) const;

 private:
  uint32_t count_;
  Buffer source_, written_;
};

// Small targets in one block of memory, eight to a place. Each takes its memory and is cleared.
class SharedTargets {
 public:
  SharedTargets(const Gpu& gpu, uint32_t count);

  void record(VkCommandBuffer list) const;

 private:
  Owned<VkDeviceMemory> memory_;
  std::vector<Owned<VkImage>> targets_;
};

}  // namespace fp::bench
