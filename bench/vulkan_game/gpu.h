// The Vulkan device and its one queue, and short ways to make the usual objects on them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "shape/frame_layout.h"
#include "shape/options.h"

namespace fp::bench {

constexpr VkImageLayout kShaderRead = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

// Throws an Error that says what was being done.
void check(VkResult result, const char* doing);

// The result of one of Vulkan's calls that are made twice, first for the count.
template <class Element, class Call, class... Leading>
std::vector<Element> listed(Call call, Leading... leading) {
  uint32_t count = 0;
  call(leading..., &count, nullptr);
  std::vector<Element> elements(count);
  call(leading..., &count, elements.data());
  return elements;
}

// One way of using an image or a buffer, as a side of a barrier.
struct Use {
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
  VkAccessFlags access = 0;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

// Whatever was done with the memory before, its contents are of no use.
constexpr Use kDropped{.stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       .access = VK_ACCESS_MEMORY_WRITE_BIT};
constexpr Use kSampled{.stages = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                       .access = VK_ACCESS_SHADER_READ_BIT,
                       .layout = kShaderRead};
constexpr Use kCopiedFrom{.stages = VK_PIPELINE_STAGE_TRANSFER_BIT,
                          .access = VK_ACCESS_TRANSFER_READ_BIT,
                          .layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
constexpr Use kCopiedTo{.stages = VK_PIPELINE_STAGE_TRANSFER_BIT,
                        .access = VK_ACCESS_TRANSFER_WRITE_BIT,
                        .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
constexpr Use kAnyRead{.stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       .access = VK_ACCESS_MEMORY_READ_BIT};

constexpr VkImageSubresourceRange all_of(VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT) {
  return {.aspectMask = aspect, .levelCount = VK_REMAINING_MIP_LEVELS, .layerCount = 1};
}

void transition(VkCommandBuffer list, VkImage image, const Use& from, const Use& to,
                VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT);
void memory_barrier(VkCommandBuffer list, const Use& from, const Use& to);

enum class Memory : uint8_t { Device, Upload, Readback };

// With memory of its own, which is mapped unless it is the device's.
struct Buffer {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> handle;
  uint8_t* mapped = nullptr;
};

// A command buffer with a pool of its own.
struct List {
  VkCommandBuffer open() const;

  VkDevice device;
  Owned<VkCommandPool> pool;
  VkCommandBuffer calls;
};

class Gpu {
 public:
  explicit Gpu(const Options& options);

  VkPhysicalDevice adapter() const { return adapter_; }
  VkDevice device() const { return device_.get(); }
  VkQueue queue() const { return queue_; }
  // Null unless it was asked for, and the driver can present to one.
  VkSurfaceKHR surface() const { return surface_.get(); }

  template <class Handle>
  Owned<Handle> own(Handle handle,
                    void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
    return {handle, [owner = device(), destroy](Handle each) { destroy(owner, each, nullptr); }};
  }
  template <class Info, class Handle>
  Owned<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                        Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                     const Info& info, const char* doing) const {
    Handle handle;
    check(create(device(), &info, nullptr, &handle), doing);
    return own(handle, destroy);
  }

  Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs,
                                 Memory kind = Memory::Device) const;
  // These two have no memory yet.
  Owned<VkBuffer> make_unbound_buffer(uint64_t size, VkBufferUsageFlags usage) const;
  Owned<VkImage> make_image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage,
                            uint32_t mips = 1) const;
  VkMemoryRequirements needs(VkBuffer buffer) const;
  VkMemoryRequirements needs(VkImage image) const;
  void bind(VkBuffer buffer, VkDeviceMemory memory, uint64_t offset = 0) const;
  void bind(VkImage image, VkDeviceMemory memory, uint64_t offset = 0) const;
  Buffer make_buffer(uint64_t size, VkBufferUsageFlags usage, Memory kind) const;
  Owned<VkImageView> make_view(VkImage image, VkFormat format,
                               VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT) const;
  Owned<VkSemaphore> make_semaphore() const;
  List make_list() const;

  void name(VkObjectType type, const void* handle, const std::string& name) const;
  void begin_label(VkCommandBuffer list, const std::string& name) const;
  void end_label(VkCommandBuffer list) const { end_label_(list); }

  // After a submission that is `last`, wait() must be called once.
  void submit(const VkSubmitInfo& info, bool last) const;
  void wait() const;
  // Closes the list, submits it, and waits.
  void run(const List& list) const;

 private:
  void make_instance(bool headless);
  void choose_adapter();
  void make_surface();
  void make_device(bool bindless);

  Owned<VkInstance> instance_;
  Owned<VkSurfaceKHR> surface_;
  VkPhysicalDevice adapter_ = VK_NULL_HANDLE;
  VkPhysicalDeviceMemoryProperties memory_{};
  uint32_t family_ = 0;
  Owned<VkDevice> device_;
  VkQueue queue_ = VK_NULL_HANDLE;
  Owned<VkFence> fence_;
  PFN_vkSetDebugUtilsObjectNameEXT set_name_ = nullptr;
  PFN_vkCmdBeginDebugUtilsLabelEXT begin_label_ = nullptr;
  PFN_vkCmdEndDebugUtilsLabelEXT end_label_ = nullptr;
};

}  // namespace fp::bench
