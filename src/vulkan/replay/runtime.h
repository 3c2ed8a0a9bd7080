// Loads Vulkan, and chooses an adapter.
#pragma once

#include "vulkan/player/gpu.h"

namespace fp::vk {

// Each throws an Error if Vulkan cannot be used.
class Runtime {
 public:
  Runtime();
  Runtime(const Runtime&) = delete;
  ~Runtime();

  std::vector<Adapter> adapters() const;
  // As pick_adapter takes it. With none: the first that is a GPU of its own, or else any GPU.
  VkPhysicalDevice adapter(const std::string& wanted) const;

  api::InstanceFunctions functions;
  uint32_t version = 0;

 private:
  std::vector<VkPhysicalDevice> all() const;

  VkInstance instance_ = nullptr;
};

// From the system's loader.
PFN_vkGetInstanceProcAddr load_vulkan();

}  // namespace fp::vk
