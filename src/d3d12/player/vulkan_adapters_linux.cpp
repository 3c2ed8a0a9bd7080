#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include "base/error.h"
#include "d3d12/api/com.h"
#include "d3d12/player/vulkan_adapters.h"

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
  const auto device = static_cast<VkPhysicalDevice>(physical_device);
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  FP_VULKAN(vkGetPhysicalDeviceProperties2)(device, &all);
  const VkPhysicalDeviceProperties& basic = all.properties;
  return {basic.deviceName,
          driver.driverName[0] ? text("{} {}", +driver.driverName, +driver.driverInfo) : "",
          basic.vendorID, basic.deviceID, basic.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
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

void* proton_physical_device(IUnknown* device) {
  constexpr IID kDeviceExt{
      0x11ea7a1a, 0x0f6a, 0x49bf, {0xb6, 0x12, 0x3e, 0x30, 0xf8, 0xe2, 0x01, 0xdd}};
  constexpr size_t kGetVulkanHandles = 3;
  Com<IUnknown> extension;
  if (FAILED(device->QueryInterface(kDeviceExt, extension.out()))) return nullptr;
  using GetHandles = HRESULT (*)(void*, void**, void**, void**);
  void* instance = nullptr;
  void* physical = nullptr;
  void* logical = nullptr;
  (*reinterpret_cast<GetHandles**>(extension.get()))[kGetVulkanHandles](extension.get(), &instance,
                                                                        &physical, &logical);
  return physical;
}

}  // namespace fp
