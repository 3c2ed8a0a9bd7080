#include "vulkan/interpret/layouts.h"

namespace fp::vk {
namespace {

void set_layouts(const Barrier& barrier, std::vector<VkImageLayout>& layouts) {
  image_of(*barrier.what.resource).for_each(barrier.what.part, [&](uint32_t subresource) {
    layouts[subresource] = barrier.new_layout;
  });
}

}  // namespace

void apply_transition(const Barrier& barrier) {
  if (barrier.changes_layout()) set_layouts(barrier, barrier.what.resource->layouts);
}

VkImageLayout DraftLayouts::of(const Object& image, uint32_t subresource) const {
  const auto found = changed_.find(&image);
  return (found == changed_.end() ? image.layouts : found->second)[subresource];
}

void DraftLayouts::apply(const Barrier& barrier) {
  if (!barrier.changes_layout()) return;
  const Object* const image = barrier.what.resource;
  set_layouts(barrier, changed_.try_emplace(image, image->layouts).first->second);
}

}  // namespace fp::vk
