// What the slots of all descriptor heaps hold. Writing a descriptor makes a description, and a slot
// is only its number, so copying a descriptor moves four bytes. Descriptions that no slot has any
// more are found by looking through all slots, once enough new ones were made to pay for that.
#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "capture/spin_lock.h"
#include "d3d12/record/description.h"

namespace fp::record {

// The number of a description, or 0 while it is unwritten.
using Slot = std::atomic<uint32_t>;

// Safe on any thread.
class Descriptions {
 public:
  Descriptions();

  // Between these two, the slots keep their descriptions.
  void add_heap(std::span<Slot> slots);
  void remove_heap(std::span<Slot> slots) noexcept;

  // With no memory left, the slot becomes unwritten.
  void write(Slot& slot, const Descriptor& descriptor) noexcept;
  // If its slot was written since it had the number, this may be what another slot got.
  Descriptor read(uint32_t number) noexcept { return at(number).read(); }

  // Copies are followed by finish_copies(), before the program may write their sources again.
  static void copy(Slot* to, const Slot* from, size_t count) noexcept {
    for (size_t i = 0; i < count; ++i)
      to[i].store(from[i].load(std::memory_order_acquire), std::memory_order_release);
  }
  // A search that has passed the target then still finds the number in the source.
  void finish_copies() noexcept {
    if (is_searching()) wait_for_search();
  }
  // After copies. If it is false, they need no finishing.
  static bool is_searching() noexcept {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return searching_.load(std::memory_order_relaxed) > 0;
  }

  // How many searches have begun. A number stands for one descriptor until the next.
  uint64_t searches() const { return searches_made_; }
  // How many there is memory for.
  size_t capacity();

 private:
  static constexpr uint32_t kInBlock = 4096;
  static constexpr uint32_t kMostBlocks = 16384;
  using Block = std::array<Description, kInBlock>;

  // Threads mostly write different parts of a heap, and so use different ones of these.
  struct alignas(64) Supply {
    SpinLock lock;
    std::vector<uint32_t> unused;
  };

  Description& at(uint32_t number) { return (*blocks_[number / kInBlock])[number % kInBlock]; }
  void refill(Supply& supply);
  void add_block();
  void find_unused();
  void wait_for_search() noexcept;

  inline static std::atomic<uint32_t> searching_ = 0;
  std::atomic<uint64_t> searches_made_ = 0;
  std::array<Supply, 16> supplies_;
  std::vector<std::unique_ptr<Block>> blocks_{kMostBlocks};

  std::mutex mutex_;  // Over the rest. It is taken before a supply's lock.
  std::unordered_map<const Slot*, size_t> heaps_;
  size_t slots_ = 0;
  uint32_t capacity_ = 0;
  size_t in_use_ = 0;  // At the latest search.
  std::vector<uint32_t> unused_;
};

// Never destroyed: the program may write descriptors while the process ends.
inline Descriptions& descriptions() {
  static auto* const only = new Descriptions;
  return *only;
}

}  // namespace fp::record
