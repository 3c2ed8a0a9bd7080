// A command buffer of the program's, with the tape of its calls. It is taped even while no capture
// runs, since it may be submitted long after it was recorded.
#pragma once

#include "vulkan/api/dispatch.h"
#include "vulkan/interpret/action.h"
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

// The changes of layout that a command buffer brings.
struct ListTransitions {
  std::vector<Barrier> barriers;
  std::vector<ObjectPtr> objects;  // Keeps those that they name.
};

// A tape has the program's own handles. It is whole once the command buffer has ended.
struct alignas(64) LiveList {
  // Tapes a call of numbers and handles, and calls no function. False if it did not.
  template <class... Values>
  [[gnu::always_inline]] bool tape_at_once(const Values&... values) noexcept {
    static_assert((api::kMostShortBytes<Values> + ...) <= kLongestShortCall);
    uint8_t* next = room;
    if (next >= room_end || !(api::is_short(values) && ...)) [[unlikely]]
      return false;
    // Another core may have recorded it last, and then still owns the tape's memory.
    asm("prefetchw 512(%0)" : : "r"(next));
    (api::put_short(next, values), ...);
    room = next;
    return true;
  }
  template <class Typed>
  void tape(const Typed& call, bool is_followed = false) noexcept {
    tape_call(Typed::kId, &call, is_followed);
  }
  void keep_layout(VkPipelineLayout layout) noexcept;
  void clear();

  std::atomic<uint64_t> key = 0;
  const Functions* functions = nullptr;
  // What `calls` has to spare. What is written there is added to it by the next tape().
  uint8_t* room = nullptr;
  uint8_t* room_end = nullptr;  // A short call may start anywhere before it.
  VkPipelineLayout last_layout = nullptr;
  ByteWriter calls;
  // The places of the calls that can change a layout, or lead to others that can.
  std::vector<size_t> followed;
  std::shared_ptr<const ListTransitions> transitions;  // Null if there are none.
  std::vector<std::shared_ptr<LayoutHold>> layouts;
  LiveDevice* device = nullptr;
  ObjectId id{};
  bool is_primary = true;
  bool is_whole = true;
  std::optional<VkStructureType> unknown;  // A structure that is not on the tape.

 private:
  static constexpr size_t kLongestShortCall = 1100;

  void tape_call(CallId id, const void* arguments, bool is_followed) noexcept;
};

// Of all devices. It is never destroyed, since a program may record as it exits.
inline QuickMap<LiveList>& live_lists = *new QuickMap<LiveList>;

// Those that are being recorded, most likely. Through it a tape is two loads away.
class RecentLists {
 public:
  [[gnu::always_inline]] LiveList* find(VkCommandBuffer handle) const {
    LiveList* const list = all_[place_of(handle)].load(std::memory_order_relaxed);
    return list && list->key.load(std::memory_order_relaxed) == bits_of(handle) ? list : nullptr;
  }
  void add(VkCommandBuffer handle, LiveList& list) {
    all_[place_of(handle)].store(&list, std::memory_order_relaxed);
  }

 private:
  static constexpr int kBits = 12;
  static size_t place_of(VkCommandBuffer handle) {
    return static_cast<uint32_t>(bits_of(handle)) * 0x9e3779b1U >> (32 - kBits);
  }
  std::array<std::atomic<LiveList*>, size_t{1} << kBits> all_{};
};
FP_NOT_EXPORTED inline constinit RecentLists recent_lists;

}  // namespace fp::vk
