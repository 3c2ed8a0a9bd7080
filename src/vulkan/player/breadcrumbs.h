// Marks that the GPU writes as it goes, by which a hang is placed.
#pragma once

#include "model/stall_report.h"
#include "vulkan/interpret/action.h"
#include "vulkan/player/staging.h"

namespace fp::vk {

// Those of one submission.
class Breadcrumbs {
 public:
  // A word of mapped memory, which nothing else uses.
  explicit Breadcrumbs(Staged word);

  // Behind a call. In a render pass only VK_AMD_buffer_marker can write one.
  void mark(const Gpu& gpu, VkCommandBuffer list, const Action& action) const;
  // So many of its calls have surely finished. Safe on any thread.
  uint32_t finished_calls() const;

 private:
  Staged word_;
};

// Hands out their words, for submissions that may overlap.
class BreadcrumbPool {
 public:
  explicit BreadcrumbPool(const Gpu& gpu) : gpu_(gpu) {}
  std::shared_ptr<Breadcrumbs> take();

 private:
  const Gpu& gpu_;
  Staged rest_;
};

// With what VK_EXT_device_fault says, where it is on.
StallCause cause_of_loss(const Gpu& gpu);

}  // namespace fp::vk
