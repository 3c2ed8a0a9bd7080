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

  // The two usual copies, with no call of a function. False if the copy is still to be made.
  [[gnu::always_inline]] bool copy_one(uint64_t to, uint64_t from) noexcept {
    const std::span<Slot> source = hinted_slots(from);
    if (source.empty()) return false;
    const uint32_t number = source[0].load(std::memory_order_acquire);
    const std::span<Slot> target = hinted_slots(to);
    if (target.empty()) return false;
    target[0].store(number, std::memory_order_release);
    return !Descriptions::is_searching();
  }
  // Fills one table from single descriptors. They mostly lie in one heap, which is found once.
  [[gnu::always_inline]] bool gather(uint64_t to,
                                     std::span<const D3D12_CPU_DESCRIPTOR_HANDLE> from) noexcept {
    const std::span<Slot> table = hinted_slots(to);
    if (table.size() < from.size()) return false;
    // Programs fill a heap from its start to its end, and its slots have left the cache since.
    asm("prefetchw 256(%0)" : : "r"(table.data()));
    Slot* target = table.data();
    for (auto next = from.begin(); next != from.end();) {
      const Hint& hint = hint_near(next->ptr);
      const Handles handles = hint.handles;
      const std::span<const Slot> heap = hint.all();
      uint64_t index = handles.index_of(next->ptr);
      if (index >= heap.size()) return false;
      do Descriptions::copy(target++, &heap[index], 1);
      while (++next != from.end() && (index = handles.index_of(next->ptr)) < heap.size());
    }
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

  // Those of one heap. Their increment is an odd number with this inverse, shifted by so many bits.
  struct Handles {
    uint64_t start = 0;
    uint64_t inverse = 1;
    int shift = 0;

    // What is no multiple of the increment from the start gives more than any heap has slots.
    uint64_t index_of(uint64_t handle) const {
      return std::rotr((handle - start) * inverse, shift);
    }
  };

  // A heap that a handle nearby was found in. It outlives the heap, with no slots, since a look-up
  // for another heap may be reading it. A later heap with the same start takes it over.
  struct Hint {
    Handles handles;
    std::atomic<uint64_t> count = 0;
    std::atomic<Slot*> slots = nullptr;

    std::span<Slot> all() const {
      const uint64_t size = count.load(std::memory_order_acquire);
      return {slots.load(std::memory_order_relaxed), size};
    }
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
  const Hint& hint_near(uint64_t handle) {
    return *hint_for(handle).load(std::memory_order_acquire);
  }
  [[gnu::always_inline]] std::span<Slot> hinted_slots(uint64_t handle) noexcept {
    const Hint& hint = hint_near(handle);
    const uint64_t index = hint.handles.index_of(handle);
    const std::span<Slot> all = hint.all();
    if (index >= all.size()) [[unlikely]] {
      return {};
    }
    return all.subspan(index);
  }
  std::span<Slot> search(uint64_t handle) noexcept;
  DescriptorHeap* last_before(uint64_t handle) const noexcept;

  std::array<std::atomic<const Hint*>, kHints> hints_;

  std::atomic<uint64_t> version_{0};  // Odd during a change.
  std::atomic<size_t> count_{0};
  std::atomic<Entry*> entries_{nullptr};  // Sorted.
  mutable std::mutex mutex_;
  // Each is twice the one before it, which a look-up may still be reading.
  std::deque<std::vector<Entry>> tables_;
  std::map<uint64_t, Hint> by_start_;
};

}  // namespace fp::record
