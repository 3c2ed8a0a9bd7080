#include "vulkan/record/live_list.h"

#include "vulkan/record/live_device.h"

namespace fp::vk {

LayoutHold::~LayoutHold() {
  if (!is_destroyed) return;
  device.registry.remove(VK_OBJECT_TYPE_PIPELINE_LAYOUT, bits_of(layout));
  device.gpu.functions.DestroyPipelineLayout(device.gpu.device, layout,
                                             allocator ? &*allocator : nullptr);
}

void LiveList::clear() {
  calls.clear();
  followed.clear();
  layouts.clear();
  last_layout = nullptr;
  is_whole = true;
  unknown.reset();
}

void LiveList::tape_call(CallId call, const void* arguments) noexcept try {
  struct Noter : api::Namer {
    explicit Noter(LiveList& list) : list(list) {}
    void unknown(VkStructureType tag) override { list.unknown = tag; }
    LiveList& list;
  } noter(*this);
  api::encode_call(calls, call, arguments, noter);
} catch (const std::bad_alloc&) {
  is_whole = false;
}

void LiveList::keep_new_layout(VkPipelineLayout layout) noexcept try {
  constexpr size_t kLookedAt = 16;
  last_layout = layout;
  for (const auto& held : layouts | std::views::reverse | std::views::take(kLookedAt)) {
    if (held->layout == layout) return;
  }
  if (auto hold = device->layout_holds.find(bits_of(layout))) layouts.push_back(std::move(hold));
} catch (const std::bad_alloc&) {
  is_whole = false;
}

}  // namespace fp::vk
