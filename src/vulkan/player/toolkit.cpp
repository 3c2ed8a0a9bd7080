#include "vulkan/player/toolkit.h"

namespace fp::vk {

ListSet Toolkit::take_lists(uint32_t family) {
  const Functions& vk = gpu.functions;
  ListSet set{.family = family};
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = std::ranges::find(idle_, family, &ListSet::family);
        found != idle_.end()) {
      set = std::move(*found);
      idle_.erase(found);
    }
  }
  if (set.pool) {
    const VkFence fence = set.fence.get();
    api::check(vk.ResetCommandPool(gpu.device, set.pool.get(), 0), "reset a command pool");
    api::check(vk.ResetFences(gpu.device, 1, &fence), "reset a fence");
    return set;
  }
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                     .queueFamilyIndex = family};
  set.pool = FP_MAKE(gpu, CommandPool, pool, "make a command pool");
  set.fence =
      FP_MAKE(gpu, Fence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "make a fence");
  const VkCommandBufferAllocateInfo lists{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = set.pool.get(),
                                          .commandBufferCount = set.lists.size()};
  api::check(vk.AllocateCommandBuffers(gpu.device, &lists, set.lists.data()),
             "allocate command buffers");
  if (adopt) std::ranges::for_each(set.lists, adopt);
  return set;
}

void Toolkit::give_back(ListSet lists) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(lists));
}

const StoringPass& Toolkit::storing_pass(const Object& original) {
  return passes_.try_emplace(original.id, gpu, original).first->second;
}

}  // namespace fp::vk
