#include "vulkan/player/gpu.h"

#include "base/error.h"

namespace fp::vk {

Gpu::Gpu(const api::InstanceFunctions& instance, VkPhysicalDevice adapter, VkDevice device,
         PFN_vkGetDeviceProcAddr find)
    : instance(instance),
      adapter(adapter),
      device(device),
      functions(api::load_functions(device, find)) {
  instance.GetPhysicalDeviceProperties(adapter, &properties);
  instance.GetPhysicalDeviceMemoryProperties(adapter, &memory);
}

uint32_t Gpu::memory_type(uint32_t allowed, VkMemoryPropertyFlags needed,
                          VkMemoryPropertyFlags wished) const {
  constexpr VkMemoryPropertyFlags kSpecial = VK_MEMORY_PROPERTY_PROTECTED_BIT |
                                             VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT |
                                             VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
  for (const VkMemoryPropertyFlags wanted : {needed | wished, needed}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const VkMemoryPropertyFlags has = memory.memoryTypes[type].propertyFlags;
      if ((allowed >> type & 1) != 0 && (has & (wanted | kSpecial)) == wanted) return type;
    }
  }
  runtime_failed("the device has no type of memory with the properties {:#x}", needed);
}

Owned<VkDeviceMemory> Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags needed,
                                    VkMemoryPropertyFlags wished, const void* chain) const {
  const VkMemoryAllocateInfo info{
      .sType = kTagOf<VkMemoryAllocateInfo>,
      .pNext = chain,
      .allocationSize = needs.size,
      .memoryTypeIndex = memory_type(needs.memoryTypeBits, needed, wished)};
  return make(functions.AllocateMemory, functions.FreeMemory, info,
              text("allocate {}", size_text(needs.size)));
}

VkImageLayout Gpu::real_layout(VkImageLayout stored) const {
  if (!is_replay) return stored;
  if (stored == VK_IMAGE_LAYOUT_PRESENT_SRC_KHR) return VK_IMAGE_LAYOUT_GENERAL;
  return stored == VK_IMAGE_LAYOUT_PREINITIALIZED ? VK_IMAGE_LAYOUT_UNDEFINED : stored;
}

uint32_t traits_of_queue(VkQueueFlags flags) {
  return (flags & VK_QUEUE_GRAPHICS_BIT ? kDraws : 0U) |
         (flags & VK_QUEUE_COMPUTE_BIT ? kComputes : 0U);
}

Adapter describe_adapter(const api::InstanceFunctions& instance, VkPhysicalDevice adapter) {
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  instance.GetPhysicalDeviceProperties(adapter, &all.properties);
  if (instance.GetPhysicalDeviceProperties2 && all.properties.apiVersion >= VK_API_VERSION_1_2)
    instance.GetPhysicalDeviceProperties2(adapter, &all);
  const VkPhysicalDeviceProperties& basic = all.properties;
  return {
      .name = basic.deviceName,
      .driver = driver.driverName[0] ? text("{} {}", +driver.driverName, +driver.driverInfo) : "",
      .vendor_id = basic.vendorID,
      .device_id = basic.deviceID,
      .software = basic.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
}

uint32_t subgroup_size(const api::InstanceFunctions& instance, VkPhysicalDevice adapter) {
  VkPhysicalDeviceSubgroupProperties subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
  if (instance.GetPhysicalDeviceProperties2) instance.GetPhysicalDeviceProperties2(adapter, &all);
  return subgroups.subgroupSize;
}

RanOn ran_on(const api::InstanceFunctions& instance, VkPhysicalDevice adapter) {
  const Adapter described = describe_adapter(instance, adapter);
  VkPhysicalDeviceProperties properties;
  instance.GetPhysicalDeviceProperties(adapter, &properties);
  const uint32_t version = properties.apiVersion;
  return {.runtime = "Vulkan",
          .adapter = described.name,
          .driver = described.driver,
          .sdk = text("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                      VK_API_VERSION_PATCH(version))};
}

}  // namespace fp::vk
