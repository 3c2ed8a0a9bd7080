// An instance and a device with only what a scene asks for, and the objects that end with them.
#pragma once

#include <functional>

#include "kit/scene.h"

namespace scenes {

// A scene is skipped where the driver lacks any of it.
struct Needs {
  uint32_t version = VK_API_VERSION_1_3;
  VkPhysicalDeviceFeatures features{};
  VkPhysicalDeviceVulkan12Features features12{};
  VkPhysicalDeviceVulkan13Features features13{};
  std::vector<const char*> instance_extensions, extensions;
  // A chain of features that every driver with those extensions has.
  void* extension_features = nullptr;
  // One of a compute family and one of a transfer family, where there are such.
  bool more_queues = false;
};

struct Queue {
  VkQueue handle;
  uint32_t family;
};

// The result of one of Vulkan's calls that are made twice, first for the count.
template <class Element, class Call, class... Leading>
std::vector<Element> listed(Call call, Leading... leading) {
  uint32_t count = 0;
  call(leading..., &count, nullptr);
  std::vector<Element> elements(count);
  call(leading..., &count, elements.data());
  return elements;
}

template <class Elements>
uint32_t count_of(const Elements& elements) {
  return static_cast<uint32_t>(std::size(elements));
}

class Device {
 public:
  explicit Device(Needs needs);
  Device(const Device&) = delete;
  ~Device();

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  // The object lasts as long as the device, or until destroy().
  template <class Handle>
  Handle own(Handle handle, Destroy<Handle> end) {
    owned_.push_back({.handle = handle, .end = [=, this] { end(device, handle, nullptr); }});
    return handle;
  }
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              Destroy<Handle> end, const Info& info, Where where = Where::current()) {
    Handle handle;
    ok(create(device, &info, nullptr, &handle), where);
    return own(handle, end);
  }
  void destroy(const void* handle);

  void name(VkObjectType type, const void* handle, const std::string& name) const;
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, bool for_host, bool addressed = false);
  // For as long as the memory lives.
  uint32_t* map(VkDeviceMemory memory) const;
  VkSemaphore semaphore(VkSemaphoreType type = VK_SEMAPHORE_TYPE_BINARY);

  VkInstance instance;
  VkPhysicalDevice adapter;
  VkPhysicalDeviceProperties properties;
  VkDevice device;
  // Where the device has no other, all three are the same.
  Queue queue, compute_queue, transfer_queue;
  Words families;

 private:
  struct Owned {
    const void* handle;
    std::function<void()> end;
  };

  void make_instance(Needs& needs);
  void choose_adapter();
  void choose_families(bool more_queues);
  void probe(const Needs& needs) const;

  std::vector<Owned> owned_;
};

}  // namespace scenes

// A function of a device's extension, which the loader does not export.
#define EXTENSION(kit, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((kit).device, #name))
