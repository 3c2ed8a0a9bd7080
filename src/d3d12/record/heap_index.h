// Finds the slot that a CPU handle stands for. A look-up takes no lock and mostly writes nothing,
// since every thread of a program does it for each descriptor that it copies.
#pragma once

#include <bit>
#include <deque>
#include <map>
#include <thread>

#include "d3d12/record/descriptions.h"
#include "model/range_map.h"

namespace fp::record {

struct DescriptorHeap;

// The heaps of one type on one device.
class HeapIndex {
 public:
  HeapIndex();

  void add(DescriptorHeap& heap);
  void remove(const DescriptorHeap& heap) noexcept;

  // From the handle's slot to its heap's end. The program keeps a heap alive while it uses its
  // handles.
  [[gnu::always_inline]] std::span<Slot> slots_from(uint64_t handle) noexcept {
    const std::span<Slot> found = hinted_slots(handle);
    return found.empty() ? search(handle) : found;
  }

  // The usual copy, with no call of a function. False if it is still to be made.
  [[gnu::always_inline]] bool copy_one(uint64_t to, uint64_t from) noexcept {
    const std::span<Slot> source = hinted_slots(from);
    if (source.empty()) return false;
    const uint32_t number = source[0].load(std::memory_order_acquire);
    const std::span<Slot> target = hinted_slots(to);
    if (target.empty()) return false;
    target[0].store(number, std::memory_order_release);
    return !Descriptions::is_searching();
  }

  // No heap is removed while `matches` looks at it.
  bool any_of(auto matches) const {
    const std::lock_guard lock(mutex_);
    for (size_t i = 0; i < count_; ++i) {
      if (matches(*entries_.load()[i].heap.load())) return true;
    }
    return false;
  }

  // A heap that a handle nearby was found in. It outlives the heap, with no slots, since a look-up
  // for another heap may be reading it. A later heap with the same start takes it over.
  struct Hint {
    uint64_t start = 0;
    std::atomic<uint64_t> count = 0;
    std::atomic<Slot*> slots = nullptr;
  };

 private:
  static constexpr uint64_t kNearby = 4096;
  static constexpr size_t kHints = 4096;

  struct Entry {
    std::atomic<uint64_t> first, end;
    std::atomic<DescriptorHeap*> heap;

    void take(const Entry& other) {
      first.store(other.first, std::memory_order_release);
      end.store(other.end, std::memory_order_release);
      heap.store(other.heap, std::memory_order_release);
    }
  };

  std::atomic<const Hint*>& hint_for(uint64_t handle) { return hints_[handle / kNearby % kHints]; }
  // Divides by the increment. What is no multiple of it gives more than any heap has slots.
  uint64_t index_at(uint64_t offset) const {
    return std::rotr(offset * inverse_.load(std::memory_order_relaxed),
                     shift_.load(std::memory_order_relaxed));
  }
  [[gnu::always_inline]] std::span<Slot> hinted_slots(uint64_t handle) noexcept {
    const Hint& hint = *hint_for(handle).load(std::memory_order_acquire);
    const uint64_t index = index_at(handle - hint.start);
    const uint64_t count = hint.count.load(std::memory_order_acquire);
    if (index >= count) [[unlikely]] {
      return {};
    }
    return {hint.slots.load(std::memory_order_relaxed) + index, count - index};
  }
  std::span<Slot> search(uint64_t handle) noexcept;
  DescriptorHeap* last_before(uint64_t handle) const noexcept;

  // The increment is an odd number with this inverse, shifted by so many bits.
  std::atomic<uint64_t> inverse_ = 1;
  std::atomic<int> shift_ = 0;
  std::vector<std::atomic<const Hint*>> hints_{kHints};

  std::atomic<uint64_t> version_{0};  // Odd during a change.
  std::atomic<size_t> count_{0};
  std::atomic<Entry*> entries_{nullptr};  // Sorted.
  mutable std::mutex mutex_;
  // Each is twice the one before it, which a look-up may still be reading.
  std::deque<std::vector<Entry>> tables_;
  std::map<uint64_t, Hint> by_start_;
};

}  // namespace fp::record
