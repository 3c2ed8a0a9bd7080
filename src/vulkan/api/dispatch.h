// Finds a device's entry points, and issues decoded calls.
#pragma once

#include <expected>

#include "vulkan/api/codec.h"

namespace fp::vk::api {

struct CommandName {
  const char* name = nullptr;
  std::string_view original;  // Its name in the newest version of Vulkan.
  size_t offset = 0;          // In Functions.
};

// All the names of a device's commands. An original comes before its other names.
std::span<const CommandName> command_names();

Functions load_functions(VkDevice device, PFN_vkGetDeviceProcAddr find);

bool has_call(const Functions& functions, CallId id);
// Does nothing for a call that is no vkCmd.
void issue(const Functions& functions, VkCommandBuffer list, const Call& any);

// clang-format off
#define FP_EACH_INSTANCE_FUNCTION(X)                                                   \
  X(CreateDevice) X(DestroyInstance) X(EnumerateDeviceExtensionProperties)             \
  X(EnumeratePhysicalDevices) X(GetDeviceProcAddr) X(GetPhysicalDeviceFeatures)        \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceFormatProperties)                   \
  X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceMemoryProperties)       \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)                       \
  X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceSurfaceCapabilitiesKHR)
// clang-format on

struct InstanceFunctions {
  InstanceFunctions() = default;
  // `version` is the one that the instance was made for.
  InstanceFunctions(VkInstance instance, PFN_vkGetInstanceProcAddr find, uint32_t version);

  std::vector<VkExtensionProperties> extensions_of(VkPhysicalDevice adapter) const;

#define FP_MEMBER(name) PFN_vk##name name = nullptr;
  FP_EACH_INSTANCE_FUNCTION(FP_MEMBER)
#undef FP_MEMBER
};

// For Vulkan's way to list things: `list(&count, first)`.
template <class T>
std::vector<T> listed(auto list) {
  uint32_t count = 0;
  list(&count, nullptr);
  std::vector<T> all(count);
  list(&count, all.data());
  all.resize(count);
  return all;
}

// Throws an Error that says what could not be done, unless the result is no error.
void check(VkResult result, std::string_view doing);

}  // namespace fp::vk::api
