// The adapters of a runtime for Linux, which are Vulkan's. libvulkan is loaded when first needed.
#pragma once

#include <vector>

#include "model/runtime.h"

namespace fp {

// In Vulkan's order.
std::vector<Adapter> vulkan_adapters();

// The name of a VkPhysicalDevice.
std::string vulkan_adapter_name(void* physical_device);

// The same with its driver, for one of an instance of Vulkan 1.1 or later.
Adapter describe_vulkan_adapter(void* physical_device);

// The VkPhysicalDevice behind a device of vkd3d-proton, or null.
void* proton_physical_device(IUnknown* device);

}  // namespace fp
