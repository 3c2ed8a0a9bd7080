// How the Gpu comes to be: its instance, adapter, surface and device.
#include <algorithm>

#include "base/error.h"
#include "vulkan_game/gpu.h"

namespace fp::bench {
namespace {

// RenderDoc offers no more on a driver that cannot replay addresses, such as lavapipe.
constexpr uint32_t kVersion = VK_API_VERSION_1_2;

bool has_headless_surfaces() {
  return std::ranges::any_of(
      listed<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
      [](const auto& each) {
        return std::string_view(each.extensionName) == VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME;
      });
}

template <class Function>
Function function_of(VkInstance instance, const char* name) {
  return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

}  // namespace

Gpu::Gpu(const Options& options) {
  const bool headless = options.headless && has_headless_surfaces();
  make_instance(headless);
  choose_adapter();
  if (headless) make_surface();
  make_device(options.bindless != 0);
  vkGetDeviceQueue(device(), family_, 0, &queue_);
  fence_ = make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                "making a fence");
}

void Gpu::make_instance(bool headless) {
  const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                    VK_KHR_SURFACE_EXTENSION_NAME,
                                    VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "vulkan_game",
                                      .apiVersion = kVersion};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = headless ? 3U : 1U,
                                  .ppEnabledExtensionNames = extensions};
  VkInstance made;
  check(vkCreateInstance(&info, nullptr, &made), "making an instance");
  instance_ = {made, [](VkInstance each) { vkDestroyInstance(each, nullptr); }};
  set_name_ = function_of<decltype(set_name_)>(made, "vkSetDebugUtilsObjectNameEXT");
  begin_label_ = function_of<decltype(begin_label_)>(made, "vkCmdBeginDebugUtilsLabelEXT");
  end_label_ = function_of<decltype(end_label_)>(made, "vkCmdEndDebugUtilsLabelEXT");
}

// The first GPU, or else the last driver that runs on the CPU.
void Gpu::choose_adapter() {
  for (const VkPhysicalDevice each :
       listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_.get())) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(each, &properties);
    if (properties.apiVersion < kVersion) continue;
    adapter_ = each;
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) break;
  }
  if (!adapter_) runtime_failed("no adapter has Vulkan 1.2; install a newer driver");
  vkGetPhysicalDeviceMemoryProperties(adapter_, &memory_);
  const auto families =
      listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter_);
  constexpr VkQueueFlags kBoth = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  while (family_ < families.size() && (kBoth & ~families[family_].queueFlags)) ++family_;
  if (family_ == families.size())
    runtime_failed("the adapter cannot draw; choose another with VK_DRIVER_FILES");
}

void Gpu::make_surface() {
  const VkInstance instance = instance_.get();
  const VkHeadlessSurfaceCreateInfoEXT info{.sType =
                                                VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  VkSurfaceKHR made;
  check(function_of<PFN_vkCreateHeadlessSurfaceEXT>(instance, "vkCreateHeadlessSurfaceEXT")(
            instance, &info, nullptr, &made),
        "making a surface");
  surface_ = {made,
              [instance](VkSurfaceKHR each) { vkDestroySurfaceKHR(instance, each, nullptr); }};
  // Another driver may be the one that has the extension.
  VkBool32 supported = VK_FALSE;
  vkGetPhysicalDeviceSurfaceSupportKHR(adapter_, family_, made, &supported);
  if (!supported) surface_.reset();
}

void Gpu::make_device(bool bindless) {
  VkPhysicalDeviceDynamicRenderingFeatures rendering{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES,
      .dynamicRendering = VK_TRUE};
  const VkPhysicalDeviceVulkan12Features of12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &rendering,
      .descriptorBindingSampledImageUpdateAfterBind = bindless,
      .runtimeDescriptorArray = bindless};
  const VkPhysicalDeviceFeatures of10{.textureCompressionBC = VK_TRUE,
                                      .shaderSampledImageArrayDynamicIndexing = bindless};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const char* const extensions[] = {VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME,
                                    VK_KHR_SWAPCHAIN_EXTENSION_NAME};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &of12,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = surface_ ? 2U : 1U,
                                .ppEnabledExtensionNames = extensions,
                                .pEnabledFeatures = &of10};
  VkDevice made;
  check(vkCreateDevice(adapter_, &info, nullptr, &made), "making a device");
  device_ = {made, [](VkDevice each) { vkDestroyDevice(each, nullptr); }};
}

}  // namespace fp::bench
