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
  room = room_end = nullptr;
  followed.clear();
  transitions.reset();
  layouts.clear();
  last_layout = nullptr;
  is_whole = true;
  unknown.reset();
}

void LiveList::tape_call(CallId call, const void* arguments, bool is_followed) noexcept try {
  constexpr size_t kRoom = 16384;
  struct Noter : api::Namer {
    explicit Noter(LiveList& list) : list(list) {}
    void unknown(VkStructureType tag) override { list.unknown = tag; }
    LiveList& list;
  } noter(*this);
  const uint8_t* const written = std::exchange(room, nullptr);
  room_end = nullptr;
  if (written) calls.extend(written - calls.extend(0));
  if (is_followed) followed.push_back(calls.size());
  api::encode_call(calls, call, arguments, noter);
  // Most command buffers are short, and a program may have thousands.
  const size_t spare = std::min(calls.size() + 256, kRoom);
  calls.reserve(spare + kLongestShortCall);
  room = calls.extend(0);
  room_end = room + spare;
} catch (const std::bad_alloc&) {
  is_whole = false;
}

void LiveList::keep_layout(VkPipelineLayout layout) noexcept try {
  constexpr size_t kLookedAt = 16;
  if (std::exchange(last_layout, layout) == layout) return;
  for (const auto& held : layouts | std::views::reverse | std::views::take(kLookedAt)) {
    if (held->layout == layout) return;
  }
  if (auto hold = device->layout_holds.find(bits_of(layout))) layouts.push_back(std::move(hold));
} catch (const std::bad_alloc&) {
  is_whole = false;
}

}  // namespace fp::vk
