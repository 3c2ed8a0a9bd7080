#include "d3d12/player/vulkan_adapters.h"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include "base/error.h"
#include "d3d12/player/vulkan_device.h"

namespace fp {
namespace {

void* vulkan_function(const char* name) {
  void* const library = dlopen("libvulkan.so.1", RTLD_NOW);
  void* const function = library ? dlsym(library, name) : nullptr;
  if (!function) runtime_failed("cannot load Vulkan: {}; install its loader", dlerror());
  return function;
}

#define FP_VULKAN(name) reinterpret_cast<PFN_##name>(vulkan_function(#name))

}  // namespace

Adapter describe_vulkan_adapter(void* physical_device) {
  return describe_vulkan_device(static_cast<VkPhysicalDevice>(physical_device),
                                FP_VULKAN(vkGetPhysicalDeviceProperties2));
}

std::vector<Adapter> vulkan_adapters() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  if (const VkResult result = FP_VULKAN(vkCreateInstance)(&info, nullptr, &instance)) {
    runtime_failed("Vulkan did not start (error {}); install a driver for it, such as Mesa's",
                   static_cast<int>(result));
  }
  const auto enumerate = FP_VULKAN(vkEnumeratePhysicalDevices);
  uint32_t count = 0;
  enumerate(instance, &count, nullptr);
  std::vector<VkPhysicalDevice> devices(count);
  if (enumerate(instance, &count, devices.data()) < 0) count = 0;
  std::vector<Adapter> adapters(count);
  for (uint32_t index = 0; index < count; ++index)
    adapters[index] = describe_vulkan_adapter(devices[index]);
  FP_VULKAN(vkDestroyInstance)(instance, nullptr);
  return adapters;
}

std::string vulkan_adapter_name(void* physical_device) {
  VkPhysicalDeviceProperties properties{};
  FP_VULKAN(vkGetPhysicalDeviceProperties)
  (static_cast<VkPhysicalDevice>(physical_device), &properties);
  return properties.deviceName;
}

void* proton_physical_device(IUnknown* device) { return proton_handles(device).physical; }

}  // namespace fp
