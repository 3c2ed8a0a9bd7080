// What our work on one device keeps from one submission to the next.
#pragma once

#include <functional>

#include "vulkan/player/multisample.h"
#include "vulkan/player/storing_pass.h"

namespace fp::vk {

// A pool with its command buffers, and the fence that follows them.
struct ListSet {
  uint32_t family = 0;
  Owned<VkCommandPool> pool;
  std::array<VkCommandBuffer, 2> lists{};
  Owned<VkFence> fence;
};

// It must outlive its batches. Those may end on any thread, and all else is for one at a time.
class Toolkit {
 public:
  explicit Toolkit(const Gpu& gpu) : gpu(gpu), staging(gpu), multisample(gpu) {}

  // Throws an Error if it cannot be made.
  ListSet take_lists(uint32_t family);
  // The GPU must be done with them.
  void give_back(ListSet lists);
  const StoringPass& storing_pass(const Object& original);

  const Gpu& gpu;
  StagingPool staging;
  MultisampleCopies multisample;
  // A layer must tell the loader of each command buffer that it makes.
  std::function<void(VkCommandBuffer)> adopt;

 private:
  std::mutex mutex_;
  std::vector<ListSet> idle_;
  std::map<ObjectId, StoringPass> passes_;
};

}  // namespace fp::vk
