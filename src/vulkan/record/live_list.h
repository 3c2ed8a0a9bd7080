// A command buffer of the program's, with the tape of its calls. It is taped even while no capture
// runs, since it may be submitted long after it was recorded.
#pragma once

#include "vulkan/api/dispatch.h"
#include "vulkan/record/quick_map.h"
#include "vulkan/record/registry.h"

namespace fp::vk {

struct LiveDevice;

// A pipeline layout may be destroyed once the calls that name it are recorded, and we may have to
// record those again. So it is destroyed only when no tape names it.
struct LayoutHold {
  LayoutHold(LiveDevice& device, VkPipelineLayout layout) : device(device), layout(layout) {}
  LayoutHold(const LayoutHold&) = delete;
  ~LayoutHold();

  LiveDevice& device;
  VkPipelineLayout layout;
  bool is_destroyed = false;
  std::optional<VkAllocationCallbacks> allocator;
};

// A tape has the program's own handles.
struct LiveList {
  template <class Typed>
  void tape(const Typed& call) noexcept {
    tape_call(Typed::kId, &call);
  }
  void tape_plain(const auto&... values) noexcept try {
    api::encode_plain(calls, values...);
  } catch (const std::bad_alloc&) {
    is_whole = false;
  }
  // The next call can change a layout, or leads to others that can.
  void follow_next() noexcept try {
    followed.push_back(calls.size());
  } catch (const std::bad_alloc&) {
    is_whole = false;
  }
  void keep_layout(VkPipelineLayout layout) noexcept {
    if (layout != last_layout) [[unlikely]]
      keep_new_layout(layout);
  }
  void clear();

  std::atomic<uint64_t> key = 0;
  const Functions* functions = nullptr;
  ByteWriter calls;
  VkPipelineLayout last_layout = nullptr;
  std::vector<size_t> followed;  // Places on the tape.
  std::vector<std::shared_ptr<LayoutHold>> layouts;
  LiveDevice* device = nullptr;
  ObjectId id{};
  bool is_whole = true;
  std::optional<VkStructureType> unknown;  // A structure that is not on the tape.

 private:
  void tape_call(CallId id, const void* arguments) noexcept;
  void keep_new_layout(VkPipelineLayout layout) noexcept;
};

// Of all devices. It is never destroyed, since a program may record as it exits.
inline QuickMap<LiveList>& live_lists = *new QuickMap<LiveList>;

}  // namespace fp::vk
