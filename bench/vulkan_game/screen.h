// A swap chain on the Gpu's surface. With no surface, the methods do nothing.
#pragma once

#include "vulkan_game/gpu.h"

namespace fp::bench {

class Screen {
 public:
  Screen(const Gpu& gpu, uint32_t side);

  void acquire();
  // `image` is of the screen's size, and in the layout kShaderRead.
  void copy_from(VkCommandBuffer list, VkImage image) const;
  // Adds the semaphores to the submission that holds that copy.
  void join(VkSubmitInfo& submission) const;
  void present() const;

 private:
  const Gpu& gpu_;
  int32_t side_;
  Owned<VkSwapchainKHR> chain_;
  std::vector<VkImage> images_;
  uint32_t index_ = 0;
  // One for each image, which is signalled when that has been drawn; then the one for acquiring.
  std::vector<Owned<VkSemaphore>> semaphores_;
  VkSemaphore acquired_ = VK_NULL_HANDLE, drawn_ = VK_NULL_HANDLE;
};

}  // namespace fp::bench
