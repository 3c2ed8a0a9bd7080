#include "d3d12/record/heap_index.h"

#include "d3d12/record/object.h"

namespace fp::record {

namespace {

constinit const HeapIndex::Hint kNoHint;

// Modulo 2^64. Each of Newton's steps doubles the bits that are right, from three.
uint64_t inverse_of(uint64_t odd) {
  uint64_t inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace

HeapIndex::HeapIndex() {
  for (std::atomic<const Hint*>& hint : hints_) hint.store(&kNoHint, std::memory_order_relaxed);
}

void HeapIndex::add(DescriptorHeap& heap) {
  const uint32_t increment = heap.info.increment;
  const Range handles{heap.handles.start, heap.handles.start + heap.slots.size() * increment};
  heap.handles.shift = std::countr_zero(increment);
  heap.handles.inverse = inverse_of(increment >> heap.handles.shift);
  const std::lock_guard lock(mutex_);
  // Small heaps lie close together, and would only take each other's hints away.
  if (handles.end - handles.first >= kNearby) {
    heap.hint = &by_start_.try_emplace(handles.first, heap.handles).first->second;
    heap.hint->slots = heap.slots.data();
    heap.hint->count = heap.slots.size();
  }
  size_t place = count_;
  if (tables_.empty() || place == tables_.back().size()) {
    Entry* const larger = tables_.emplace_back(2 * place + 4).data();
    for (size_t i = 0; i < place; ++i) larger[i].take(entries_.load()[i]);
    entries_ = larger;
  }
  Entry* const entries = entries_;
  ++version_;
  for (; place > 0 && entries[place - 1].first > handles.first; --place)
    entries[place].take(entries[place - 1]);
  entries[place].take({handles.first, handles.end, &heap});
  ++count_;
  ++version_;
}

void HeapIndex::remove(const DescriptorHeap& heap) noexcept {
  const std::lock_guard lock(mutex_);
  // The runtime may have given its handles to another heap already.
  if (heap.hint && heap.hint->slots == heap.slots.data()) heap.hint->count = 0;
  Entry* const entries = entries_;
  size_t place = 0;
  while (place < count_ && entries[place].heap != &heap) ++place;
  if (place == count_) return;
  ++version_;
  for (; place + 1 < count_; ++place) entries[place].take(entries[place + 1]);
  --count_;
  ++version_;
}

std::span<Slot> HeapIndex::search(uint64_t handle) noexcept {
  std::span<Slot> found;
  const auto holds_it = [&](const DescriptorHeap& heap) {
    const uint64_t index = heap.handles.index_of(handle);
    if (index >= heap.slots.size()) return false;
    if (heap.hint) hint_for(handle).store(heap.hint, std::memory_order_release);
    found = heap.slots.subspan(index);
    return true;
  };
  // Only a heap's start plus a multiple of the increment is promised to be its own, so the handles
  // of two heaps may be interleaved.
  if (const DescriptorHeap* heap = last_before(handle); !heap || !holds_it(*heap)) any_of(holds_it);
  return found;
}

// Null if the handle lies past that one's end.
DescriptorHeap* HeapIndex::last_before(uint64_t handle) const noexcept {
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

}  // namespace fp::record
