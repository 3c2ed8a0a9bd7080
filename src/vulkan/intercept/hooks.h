// The layer's entry points. It wraps no handle, so it finds what it keeps by the loader's table, a
// pointer to which starts each device, queue and command buffer.
#pragma once

#include "capture/guard.h"
#include "vulkan/record/session.h"

namespace fp::vk::hook {

struct Hook {
  std::string_view name;  // As the newest version of Vulkan has it.
  PFN_vkVoidFunction function = nullptr;
};

// The cast shows that it has the command's type.
#define FP_HOOK_AS(name, ...) \
  Hook { "vk" #name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_vk##name>(__VA_ARGS__)) }
#define FP_HOOK(name) FP_HOOK_AS(name, name)

std::vector<Hook> device_hooks();
std::vector<Hook> object_hooks();
std::vector<Hook> resource_hooks();
std::vector<Hook> swap_chain_hooks();
std::vector<Hook> descriptor_hooks();
std::vector<Hook> list_hooks();
std::vector<Hook> queue_hooks();

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL GetInstanceProcAddr(VkInstance instance, const char* name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL GetDeviceProcAddr(VkDevice device, const char* name);
VKAPI_ATTR VkResult VKAPI_CALL CreateDevice(VkPhysicalDevice adapter,
                                            const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkDevice* made);

inline uint64_t table_of(const void* dispatchable) {
  return *static_cast<const uint64_t*>(dispatchable);
}

struct LiveInstance {
  VkInstance handle = nullptr;
  PFN_vkGetInstanceProcAddr find = nullptr;
  api::InstanceFunctions functions;
  uint32_t version = 0;
};
// Also of an adapter.
std::shared_ptr<LiveInstance> instance_of(const void* dispatchable);

struct DeviceEntry {
  std::atomic<uint64_t> key = 0;
  std::unique_ptr<LiveDevice> device;
  std::shared_ptr<LiveInstance> instance;
};
// It is never destroyed, since a program may use a device as it exits.
inline QuickMap<DeviceEntry>& live_devices = *new QuickMap<DeviceEntry>;

inline LiveDevice& device_of(const void* dispatchable) {
  return *live_devices.find(table_of(dispatchable))->device;
}

inline Session& session() { return *Session::of_process(); }

// Follows an object that the driver has made. Null if there is no memory for that.
ObjectPtr follow(LiveDevice& device, VkObjectType type, uint64_t handle, const void* info,
                 ObjectPtr object = nullptr) noexcept;
// Before the driver is told.
void forget(LiveDevice& device, VkObjectType type, uint64_t handle) noexcept;

template <auto kDestroy, VkObjectType kType, class Handle>
VKAPI_ATTR void VKAPI_CALL destroy(VkDevice handle, Handle object,
                                   const VkAllocationCallbacks* allocator) {
  LiveDevice& device = device_of(handle);
  forget(device, kType, bits_of(object));
  (device.gpu.functions.*kDestroy)(handle, object, allocator);
}
#define FP_DESTROY_HOOK(name, type) \
  FP_HOOK_AS(name, destroy<&Functions::name, VK_OBJECT_TYPE_##type>)

}  // namespace fp::vk::hook
