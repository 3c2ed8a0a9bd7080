// What Vulkan's loader hands a layer as an instance or a device is made.
#pragma once

#include <algorithm>

#include "vulkan/api/facts.h"

// It must follow that, which asks for no prototypes.
#include <vulkan/vk_layer.h>

namespace fp::vk::hook {

// Null if there is none. It is the loader's own, and each layer changes it.
template <class Part>
Part* loader_part(const void* chain, VkStructureType tag, VkLayerFunction function) {
  for (const VkBaseInStructure* each = find_tagged(chain, tag); each;
       each = find_tagged(each->pNext, tag)) {
    auto* const part = reinterpret_cast<Part*>(const_cast<VkBaseInStructure*>(each));
    if (part->function == function) return part;
  }
  return nullptr;
}

// Whether the program may see and use that extension of a device.
inline bool is_handled(std::string_view extension) {
  return std::ranges::binary_search(api::handled_extensions(), extension);
}

}  // namespace fp::vk::hook
