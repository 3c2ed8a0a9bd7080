#include <functional>

#include "base/error.h"
#include "vulkan/api/dispatch.h"

namespace fp::vk::api {

Functions load_functions(VkDevice device, PFN_vkGetDeviceProcAddr find) {
  std::array<PFN_vkVoidFunction, sizeof(Functions) / sizeof(PFN_vkVoidFunction)> all{};
  for (const CommandName& command : command_names()) {
    PFN_vkVoidFunction& function = all[command.offset / sizeof function];
    if (!function) function = find(device, command.name);
  }
  return std::bit_cast<Functions>(all);
}

InstanceFunctions::InstanceFunctions(VkInstance instance, PFN_vkGetInstanceProcAddr find,
                                     uint32_t version) {
#define FP_LOAD(name) name = reinterpret_cast<PFN_vk##name>(find(instance, "vk" #name));
  FP_EACH_INSTANCE_FUNCTION(FP_LOAD)
#undef FP_LOAD
  if (version >= VK_API_VERSION_1_1) return;
  GetPhysicalDeviceFeatures2 = reinterpret_cast<PFN_vkGetPhysicalDeviceFeatures2>(
      find(instance, "vkGetPhysicalDeviceFeatures2KHR"));
  GetPhysicalDeviceProperties2 = reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(
      find(instance, "vkGetPhysicalDeviceProperties2KHR"));
}

std::vector<VkExtensionProperties> InstanceFunctions::extensions_of(
    VkPhysicalDevice adapter) const {
  return listed<VkExtensionProperties>(
      std::bind_front(EnumerateDeviceExtensionProperties, adapter, nullptr));
}

void check(VkResult result, std::string_view doing) {
  if (result < 0) runtime_failed("Vulkan could not {}: {}", doing, name_of(result));
}

}  // namespace fp::vk::api
