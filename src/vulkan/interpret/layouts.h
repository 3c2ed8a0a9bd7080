// Follows the layouts of images from call to call.
#pragma once

#include <unordered_map>

#include "vulkan/interpret/action.h"

namespace fp::vk {

// Changes those that the image itself holds.
void apply_transition(const Barrier& barrier);

// What the layouts would come to. It changes no object.
class DraftLayouts {
 public:
  VkImageLayout of(const Object& image, uint32_t subresource) const;
  void apply(const Barrier& barrier);

 private:
  std::unordered_map<const Object*, std::vector<VkImageLayout>> changed_;
};

// No copy can be made of it, since none could put it back into that layout.
constexpr bool has_no_contents(VkImageLayout layout) {
  return layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED;
}

}  // namespace fp::vk
