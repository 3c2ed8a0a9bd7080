#include "kit/device.h"

#include <algorithm>
#include <ranges>

namespace scenes {
namespace {

void need_extensions(const std::vector<const char*>& wanted,
                     const std::vector<VkExtensionProperties>& offered) {
  for (const std::string name : wanted) {
    if (std::ranges::none_of(offered, [&](const auto& each) { return name == each.extensionName; }))
      skip("the driver lacks " + name);
  }
}

// From `first` to `last`, a structure of features is nothing but flags.
template <class Features>
void need_features(const char* version, const Features& wanted, const Features& offered,
                   VkBool32 Features::* first, VkBool32 Features::* last) {
  const VkBool32 *const asked = &(wanted.*first), *const found = &(offered.*first);
  for (ptrdiff_t index = 0; index <= &(wanted.*last) - asked; ++index) {
    if (asked[index] && !found[index])
      skip("the driver lacks feature " + std::to_string(index) + " of Vulkan " + version);
  }
}

}  // namespace

void Device::make_instance(Needs& needs) {
  needs.instance_extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  need_extensions(needs.instance_extensions,
                  listed<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr));
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "vulkan_scenes",
                                      .apiVersion = needs.version};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = count_of(needs.instance_extensions),
                                  .ppEnabledExtensionNames = needs.instance_extensions.data()};
  ok(vkCreateInstance(&info, nullptr, &instance));
}

// The first GPU, or else the last driver that runs on the CPU.
void Device::choose_adapter() {
  const auto adapters = listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance);
  require(!adapters.empty());
  for (const VkPhysicalDevice each : adapters) {
    adapter = each;
    vkGetPhysicalDeviceProperties(adapter, &properties);
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) return;
  }
}

void Device::choose_families(bool more_queues) {
  constexpr VkQueueFlags kBoth = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto all =
      listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter);
  const auto choose = [&](VkQueueFlags with, VkQueueFlags without) {
    for (uint32_t family = 0; family < all.size() && (families.empty() || more_queues); ++family) {
      if ((all[family].queueFlags & (with | without)) == with) return families.emplace_back(family);
    }
    require(!families.empty());
    return families[0];
  };
  queue.family = choose(kBoth, 0);
  compute_queue.family = choose(VK_QUEUE_COMPUTE_BIT, VK_QUEUE_GRAPHICS_BIT);
  transfer_queue.family = choose(VK_QUEUE_TRANSFER_BIT, kBoth);
}

void Device::probe(const Needs& needs) const {
  using Of10 = VkPhysicalDeviceFeatures;
  using Of12 = VkPhysicalDeviceVulkan12Features;
  using Of13 = VkPhysicalDeviceVulkan13Features;
  if (properties.apiVersion < needs.version) skip("the driver's Vulkan is too old");
  need_extensions(needs.extensions, listed<VkExtensionProperties>(
                                        vkEnumerateDeviceExtensionProperties, adapter, nullptr));
  Of10 of10;
  vkGetPhysicalDeviceFeatures(adapter, &of10);
  need_features("1.0", needs.features, of10, &Of10::robustBufferAccess, &Of10::inheritedQueries);
  if (needs.version < VK_API_VERSION_1_3) return;
  Of13 of13{.sType = needs.features13.sType};
  Of12 of12{.sType = needs.features12.sType, .pNext = &of13};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                .pNext = &of12};
  vkGetPhysicalDeviceFeatures2(adapter, &all);
  need_features("1.2", needs.features12, of12, &Of12::samplerMirrorClampToEdge,
                &Of12::subgroupBroadcastDynamicId);
  need_features("1.3", needs.features13, of13, &Of13::robustImageAccess, &Of13::maintenance4);
}

Device::Device(Needs needs) {
  needs.features12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  needs.features12.pNext = &needs.features13;
  needs.features13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
  needs.features13.pNext = needs.extension_features;
  make_instance(needs);
  choose_adapter();
  probe(needs);
  choose_families(needs.more_queues);
  const float priority = 1;
  std::vector<VkDeviceQueueCreateInfo> queues;
  for (const uint32_t family : families) {
    queues.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                      .queueFamilyIndex = family,
                      .queueCount = 1,
                      .pQueuePriorities = &priority});
  }
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = needs.version >= VK_API_VERSION_1_3 ? &needs.features12 : nullptr,
      .queueCreateInfoCount = count_of(queues),
      .pQueueCreateInfos = queues.data(),
      .enabledExtensionCount = count_of(needs.extensions),
      .ppEnabledExtensionNames = needs.extensions.data(),
      .pEnabledFeatures = &needs.features};
  ok(vkCreateDevice(adapter, &info, nullptr, &device));
  for (Queue* each : {&queue, &compute_queue, &transfer_queue})
    vkGetDeviceQueue(device, each->family, 0, &each->handle);
}

Device::~Device() {
  ok(vkDeviceWaitIdle(device));
  for (const Owned& each : owned_ | std::views::reverse) each.end();
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Device::destroy(const void* handle) {
  const auto found = std::ranges::find(owned_, handle, &Owned::handle);
  require(found != owned_.end());
  found->end();
  owned_.erase(found);
}

void Device::name(VkObjectType type, const void* handle, const std::string& name) const {
  const VkDebugUtilsObjectNameInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
      .objectType = type,
      .objectHandle = reinterpret_cast<uint64_t>(handle),
      .pObjectName = name.c_str()};
  ok(EXTENSION(*this, vkSetDebugUtilsObjectNameEXT)(device, &info));
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs, bool for_host, bool addressed) {
  const VkMemoryPropertyFlags wanted =
      for_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
               : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(adapter, &memory);
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if (!(needs.memoryTypeBits >> type & 1) || (wanted & ~memory.memoryTypes[type].propertyFlags))
      continue;
    return make(vkAllocateMemory, vkFreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .pNext = addressed ? &flags : nullptr,
                 .allocationSize = needs.size,
                 .memoryTypeIndex = type});
  }
  skip("the driver has no such memory for that resource");
}

uint32_t* Device::map(VkDeviceMemory memory) const {
  void* start;
  ok(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &start));
  return static_cast<uint32_t*>(start);
}

VkSemaphore Device::semaphore(VkSemaphoreType type) {
  const VkSemaphoreTypeCreateInfo typed{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                        .semaphoreType = type};
  return make(vkCreateSemaphore, vkDestroySemaphore,
              {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
               .pNext = type == VK_SEMAPHORE_TYPE_BINARY ? nullptr : &typed});
}

}  // namespace scenes
