#include "vulkan/intercept/chain_edit.h"

#include <algorithm>

#include <vulkan/vk_layer.h>

#include "vulkan/api/facts.h"

namespace fp::vk::hook {
namespace {

// 0 if it is not known.
size_t size_with_tag(VkStructureType tag) {
  if (tag == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO) return sizeof(VkLayerDeviceCreateInfo);
  const auto all = api::tagged_sizes();
  const auto found = std::ranges::lower_bound(all, tag, {}, &api::TaggedSize::tag);
  return found != all.end() && found->tag == tag ? found->size : 0;
}

}  // namespace

VkBaseInStructure* ChainEdit::own(const void*& chain, VkStructureType tag) {
  if (!find_tagged(chain, tag)) return nullptr;
  VkBaseInStructure* last = nullptr;
  for (const auto* each = static_cast<const VkBaseInStructure*>(chain);; each = each->pNext) {
    const size_t size = size_with_tag(each->sType);
    if (size == 0) return nullptr;
    auto* const copy = static_cast<VkBaseInStructure*>(
        std::memcpy(arena_.allocate(size, alignof(uint64_t)), each, size));
    if (last) last->pNext = copy;
    if (!last) chain = copy;
    last = copy;
    if (copy->sType == tag) return copy;
  }
}

}  // namespace fp::vk::hook
