#include "vulkan/replay/runtime.h"

#include "base/error.h"

namespace fp::vk {

Runtime::Runtime() : version(VK_HEADER_VERSION_COMPLETE) {
  const PFN_vkGetInstanceProcAddr find = load_vulkan();
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "Frameproof",
                                      .apiVersion = version};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(
      &info, nullptr, &instance_);
  if (result < 0)
    runtime_failed("Vulkan did not start ({}); install a driver for it, such as Mesa's",
                   api::name_of(result));
  functions = {instance_, find, version};
}

Runtime::~Runtime() { functions.DestroyInstance(instance_, nullptr); }

std::vector<VkPhysicalDevice> Runtime::all() const {
  return api::listed<VkPhysicalDevice>(
      std::bind_front(functions.EnumeratePhysicalDevices, instance_));
}

std::vector<Adapter> Runtime::adapters() const {
  std::vector<Adapter> found;
  for (const VkPhysicalDevice each : all()) found.push_back(describe_adapter(functions, each));
  return found;
}

VkPhysicalDevice Runtime::adapter(const std::string& wanted) const {
  const std::vector<VkPhysicalDevice> handles = all();
  if (!wanted.empty() || handles.empty()) return handles[pick_adapter(adapters(), wanted)];
  return std::ranges::min(handles, {}, [&](VkPhysicalDevice each) {
    VkPhysicalDeviceProperties properties;
    functions.GetPhysicalDeviceProperties(each, &properties);
    return std::pair(properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                     properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
  });
}

}  // namespace fp::vk
