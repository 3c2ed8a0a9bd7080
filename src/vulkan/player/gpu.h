// A device, with what our own work on it needs: in the program, or in a replay.
#pragma once

#include <mutex>

#include "model/runtime.h"
#include "vulkan/api/dispatch.h"
#include "vulkan/interpret/object.h"

namespace fp::vk {

// A handle that is destroyed with its last owner.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

// Safe on any thread. It must outlive all that it has made.
class Gpu {
 public:
  Gpu(const api::InstanceFunctions& instance, VkPhysicalDevice adapter, VkDevice device,
      PFN_vkGetDeviceProcAddr find);
  Gpu(const Gpu&) = delete;

  // Each of these throws an Error that says what could not be made.
  template <class Handle, class Info>
  Owned<Handle> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*,
                                                 const VkAllocationCallbacks*, Handle*),
                     void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                     const Info& info, std::string_view what) const {
    Handle made = nullptr;
    api::check(create ? create(device, &info, nullptr, &made) : VK_ERROR_EXTENSION_NOT_PRESENT,
               what);
    return own(made, destroy);
  }
  template <class Handle>
  Owned<Handle> own(Handle handle, void(VKAPI_PTR* destroy)(VkDevice, Handle,
                                                            const VkAllocationCallbacks*)) const {
    return {handle, [device = device, destroy](Handle gone) { destroy(device, gone, nullptr); }};
  }
  // It has the `needed` properties, and the `wished` ones if any type does.
  Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags needed,
                                 VkMemoryPropertyFlags wished, const void* chain = nullptr) const;
  uint32_t memory_type(uint32_t allowed, VkMemoryPropertyFlags needed,
                       VkMemoryPropertyFlags wished) const;

  // A replay has no swap chain, and no image that the CPU fills.
  VkImageLayout real_layout(VkImageLayout stored) const;

  const api::InstanceFunctions& instance;
  const VkPhysicalDevice adapter;
  const VkDevice device;
  const Functions functions;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  bool is_replay = false;
};

#define FP_MAKE(gpu, Type, info, what) \
  (gpu).make((gpu).functions.Create##Type, (gpu).functions.Destroy##Type, info, what)

struct GpuQueue {
  VkQueue handle = nullptr;
  uint32_t family = 0;
  uint32_t traits = 0;
  std::mutex mutex;  // Held for each call that takes the queue.
};

uint32_t traits_of_queue(VkQueueFlags flags);

Adapter describe_adapter(const api::InstanceFunctions& instance, VkPhysicalDevice adapter);
// 0 if the device does not tell.
uint32_t subgroup_size(const api::InstanceFunctions& instance, VkPhysicalDevice adapter);
RanOn ran_on(const api::InstanceFunctions& instance, VkPhysicalDevice adapter);

}  // namespace fp::vk
