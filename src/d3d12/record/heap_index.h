// Finds the descriptor heap that a CPU handle lies in. A look-up takes no lock and writes nothing,
// since every thread of a program does it for each descriptor that it copies.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "model/range_map.h"

namespace fp::record {

struct DescriptorHeap;

class HeapIndex {
 public:
  void add(Range handles, DescriptorHeap* heap);
  void remove(const DescriptorHeap* heap) noexcept;

  // The heap that starts last at or before it. Null if it lies past that one's end.
  DescriptorHeap* find(uint64_t handle) const noexcept {
    for (;; std::this_thread::yield()) {
      const uint64_t version = version_.load(std::memory_order_acquire);
      // The count comes first: it never exceeds the size of a table that is published later.
      size_t count = count_.load(std::memory_order_acquire);
      if (count == 0) return nullptr;
      const Entry* entry = entries_.load(std::memory_order_acquire);
      for (; count > 1; count -= count / 2) {
        if (entry[count / 2].first.load(std::memory_order_acquire) <= handle) entry += count / 2;
      }
      const bool inside = entry->first.load(std::memory_order_acquire) <= handle &&
                          handle < entry->end.load(std::memory_order_acquire);
      DescriptorHeap* const heap = entry->heap.load(std::memory_order_acquire);
      if (version % 2 == 0 && version == version_.load(std::memory_order_relaxed))
        return inside ? heap : nullptr;
    }
  }

  // No heap is removed while `matches` looks at it.
  bool any_of(auto matches) const {
    const std::lock_guard lock(mutex_);
    for (size_t i = 0; i < count_; ++i) {
      if (matches(*entries_.load()[i].heap.load())) return true;
    }
    return false;
  }

 private:
  struct Entry {
    std::atomic<uint64_t> first, end;
    std::atomic<DescriptorHeap*> heap;

    void take(const Entry& other) {
      first.store(other.first, std::memory_order_release);
      end.store(other.end, std::memory_order_release);
      heap.store(other.heap, std::memory_order_release);
    }
  };

  std::atomic<uint64_t> version_{0};  // Odd during a change.
  std::atomic<size_t> count_{0};
  std::atomic<Entry*> entries_{nullptr};  // Sorted.
  mutable std::mutex mutex_;
  // Each is twice the one before it, which a look-up may still be reading.
  std::deque<std::vector<Entry>> tables_;
};

}  // namespace fp::record
