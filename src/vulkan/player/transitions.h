// Our own barriers, which wait for everything.
#pragma once

#include "vulkan/interpret/resources.h"
#include "vulkan/player/gpu.h"

namespace fp::vk {

class Transitions {
 public:
  void add(const Object& image, uint32_t subresource, VkImageLayout from, VkImageLayout to);
  // From the layout that the image holds. Planes that are in one layout go together, since a device
  // need not let them part.
  void add_with_siblings(const Object& image, uint32_t subresource, VkImageLayout to);
  void reverse();

  // Also with none. What comes before is then visible to all that follows, and to the CPU.
  void record(const Gpu& gpu, VkCommandBuffer list) const;

 private:
  struct Change {
    VkImageLayout from{};
    VkImageLayout to{};
    bool operator==(const Change&) const = default;
  };
  struct Planes {
    const Object* image = nullptr;
    std::array<std::optional<Change>, 3> each;
  };

  std::map<std::tuple<ObjectId, uint32_t, uint32_t>, Planes> all_;  // By image, mip and layer.
};

void full_barrier(const Gpu& gpu, VkCommandBuffer list,
                  std::span<const VkImageMemoryBarrier> images = {});

VkImageMemoryBarrier image_barrier(VkImage image, const VkImageSubresourceRange& range,
                                   VkImageLayout from, VkImageLayout to);

}  // namespace fp::vk
