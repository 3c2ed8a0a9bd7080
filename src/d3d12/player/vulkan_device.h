// Asks a Vulkan device for its name and driver, on any system.
#pragma once

#include <vulkan/vulkan_core.h>

#include "base/text.h"
#include "d3d12/api/com.h"
#include "model/runtime.h"

namespace fp {

struct VulkanHandles {
  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;
};

// Both are null unless the device is vkd3d-proton's.
inline VulkanHandles proton_handles(IUnknown* device) {
  constexpr IID kDeviceExt{
      0x11ea7a1a, 0x0f6a, 0x49bf, {0xb6, 0x12, 0x3e, 0x30, 0xf8, 0xe2, 0x01, 0xdd}};
  constexpr size_t kGetVulkanHandles = 3;
  Com<IUnknown> extension;
  if (FAILED(device->QueryInterface(kDeviceExt, extension.out()))) return {};
  using GetHandles = HRESULT (*)(void*, VkInstance*, VkPhysicalDevice*, VkDevice*);
  VulkanHandles handles;
  VkDevice logical = nullptr;
  (*reinterpret_cast<GetHandles**>(extension.get()))[kGetVulkanHandles](
      extension.get(), &handles.instance, &handles.physical, &logical);
  return handles;
}

inline Adapter describe_vulkan_device(VkPhysicalDevice device,
                                      PFN_vkGetPhysicalDeviceProperties2 get_properties) {
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  get_properties(device, &all);
  const VkPhysicalDeviceProperties& basic = all.properties;
  return {
      .name = basic.deviceName,
      .driver = driver.driverName[0] ? text("{} {}", +driver.driverName, +driver.driverInfo) : "",
      .vendor_id = basic.vendorID,
      .device_id = basic.deviceID,
      .software = basic.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
}

}  // namespace fp
