#include "d3d12/record/heap_index.h"

#include "d3d12/record/object.h"

namespace fp::record {

void HeapIndex::add(Range handles, DescriptorHeap* heap) {
  const std::lock_guard lock(mutex_);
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
  entries[place].take({handles.first, handles.end, heap});
  ++count_;
  ++version_;
}

void HeapIndex::remove(const DescriptorHeap* heap) noexcept {
  const std::lock_guard lock(mutex_);
  Entry* const entries = entries_;
  size_t place = 0;
  while (place < count_ && entries[place].heap != heap) ++place;
  if (place == count_) return;
  ++version_;
  for (; place + 1 < count_; ++place) entries[place].take(entries[place + 1]);
  --count_;
  ++version_;
}

}  // namespace fp::record
