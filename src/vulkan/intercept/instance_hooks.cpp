// Instances, what the program is told of its adapters, and the lookup of entry points.
#include "launch/triggers.h"
#include "launch/vulkan_layer.h"
#include "vulkan/api/facts.h"
#include "vulkan/intercept/hooks.h"
#include "vulkan/intercept/loader_chain.h"

namespace fp::vk::hook {
namespace {

SharedMap<LiveInstance>& live_instances() {
  static auto* const all = new SharedMap<LiveInstance>;
  return *all;
}

VKAPI_ATTR VkResult VKAPI_CALL CreateInstance(const VkInstanceCreateInfo* info,
                                              const VkAllocationCallbacks* allocator,
                                              VkInstance* made) {
  auto* const link = loader_part<VkLayerInstanceCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
  if (!link) return VK_ERROR_INITIALIZATION_FAILED;
  const PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const uint32_t version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
  // Without it Vulkan 1.0 cannot name the driver. The loader stands in for one that lacks it.
  constexpr std::string_view kMore = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
  std::vector<const char*> extensions(info->ppEnabledExtensionNames,
                                      info->ppEnabledExtensionNames + info->enabledExtensionCount);
  if (version < VK_API_VERSION_1_1 && !std::ranges::contains(extensions, kMore))
    extensions.push_back(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
  VkInstanceCreateInfo passed = *info;
  passed.ppEnabledExtensionNames = extensions.data();
  passed.enabledExtensionCount = extensions.size();
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(
      &passed, allocator, made);
  if (result < 0) return result;
  live_instances().add(table_of(*made),
                       std::make_shared<LiveInstance>(
                           *made, find, api::InstanceFunctions(*made, find, version), version));
  return result;
}

VKAPI_ATTR void VKAPI_CALL DestroyInstance(VkInstance handle,
                                           const VkAllocationCallbacks* allocator) {
  if (handle)
    live_instances().remove(table_of(handle))->functions.DestroyInstance(handle, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL EnumerateDeviceExtensionProperties(VkPhysicalDevice adapter,
                                                                  const char* layer,
                                                                  uint32_t* count,
                                                                  VkExtensionProperties* out) {
  const api::InstanceFunctions& next = instance_of(adapter)->functions;
  if (layer && *layer && layer != kLayerName)
    return next.EnumerateDeviceExtensionProperties(adapter, layer, count, out);
  std::vector<VkExtensionProperties> all;
  if (!layer || !*layer) all = next.extensions_of(adapter);
  std::erase_if(all,
                [](const VkExtensionProperties& each) { return !is_handled(each.extensionName); });
  if (!out || *count > all.size()) *count = all.size();
  if (out) std::copy_n(all.begin(), *count, out);
  return *count < all.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

// A later version of Vulkan would have calls that are not taped.
void limit_version(VkPhysicalDeviceProperties& properties) {
  constexpr uint32_t kLatest = VK_HEADER_VERSION_COMPLETE;
  if (VK_API_VERSION_MINOR(properties.apiVersion) > VK_API_VERSION_MINOR(kLatest) ||
      VK_API_VERSION_MAJOR(properties.apiVersion) > VK_API_VERSION_MAJOR(kLatest))
    properties.apiVersion = kLatest;
}

VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceProperties(VkPhysicalDevice adapter,
                                                       VkPhysicalDeviceProperties* out) {
  instance_of(adapter)->functions.GetPhysicalDeviceProperties(adapter, out);
  limit_version(*out);
}

VKAPI_ATTR void VKAPI_CALL GetPhysicalDeviceProperties2(VkPhysicalDevice adapter,
                                                        VkPhysicalDeviceProperties2* out) {
  instance_of(adapter)->functions.GetPhysicalDeviceProperties2(adapter, out);
  limit_version(out->properties);
}

// Xlib's and XCB's have one layout, but for the width of the window, of which 29 bits count.
struct X11SurfaceInfo {
  VkStructureType sType;
  const void* pNext;
  VkFlags flags;
  void* connection;
  uint32_t window;
};

VKAPI_ATTR VkResult VKAPI_CALL create_x11_surface(VkInstance handle, const X11SurfaceInfo* info,
                                                  const VkAllocationCallbacks* allocator,
                                                  VkSurfaceKHR* made) {
  const bool is_xcb = info->sType == VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR;
  standin::watch_keys_in(info->window);
  return reinterpret_cast<decltype(&create_x11_surface)>(instance_of(handle)->find(
      handle, is_xcb ? "vkCreateXcbSurfaceKHR" : "vkCreateXlibSurfaceKHR"))(handle, info, allocator,
                                                                            made);
}

using HookTable = std::unordered_map<std::string_view, PFN_vkVoidFunction>;

// By each of their names.
HookTable all_device_hooks() {
  HookTable all;
  for (const auto some : {device_hooks, object_hooks, resource_hooks, swap_chain_hooks,
                          descriptor_hooks, list_hooks, queue_hooks}) {
    for (const auto& [name, function] : some()) all[name] = function;
  }
  for (const api::CommandName& each : api::command_names()) {
    if (all.contains(each.original)) all.emplace(each.name, all.at(each.original));
  }
  return all;
}

PFN_vkVoidFunction device_hook(std::string_view name) {
  static const auto* const all = new HookTable(all_device_hooks());
  const auto found = all->find(name);
  return found == all->end() ? nullptr : found->second;
}

PFN_vkVoidFunction instance_hook(std::string_view name) {
  const auto x11 = reinterpret_cast<PFN_vkVoidFunction>(create_x11_surface);
  const Hook all[]{FP_HOOK(CreateDevice),
                   FP_HOOK(DestroyInstance),
                   FP_HOOK(EnumerateDeviceExtensionProperties),
                   FP_HOOK(GetPhysicalDeviceProperties),
                   FP_HOOK(GetPhysicalDeviceProperties2),
                   FP_HOOK_AS(GetPhysicalDeviceProperties2KHR, GetPhysicalDeviceProperties2),
                   {"vkCreateXcbSurfaceKHR", x11},
                   {"vkCreateXlibSurfaceKHR", x11}};
  const Hook* const found = std::ranges::find(all, name, &Hook::name);
  return found == std::end(all) ? device_hook(name) : found->function;
}

}  // namespace

std::shared_ptr<LiveInstance> instance_of(const void* dispatchable) {
  return live_instances().find(table_of(dispatchable));
}

PFN_vkVoidFunction GetInstanceProcAddr(VkInstance handle, const char* name) {
  for (const Hook& each :
       {FP_HOOK(CreateInstance), FP_HOOK(GetInstanceProcAddr), FP_HOOK(CreateDevice)}) {
    if (each.name == name) return each.function;
  }
  const std::shared_ptr<LiveInstance> instance = handle ? instance_of(handle) : nullptr;
  const PFN_vkVoidFunction next = instance ? instance->find(handle, name) : nullptr;
  const PFN_vkVoidFunction own = next ? instance_hook(name) : nullptr;
  return own ? own : next;
}

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char* name) {
  const PFN_vkVoidFunction next = device_of(handle).find_function(handle, name);
  const PFN_vkVoidFunction own = next ? device_hook(name) : nullptr;
  return own ? own : next;
}

}  // namespace fp::vk::hook
