#include "d3d12/stored/stored_slots.h"

namespace fp {

void StoredSlots::set(ObjectId heap, uint32_t index, const Descriptor& descriptor) {
  // Padding can only make a descriptor be kept twice.
  const auto [number, is_new] = numbers_.number_of(view_bytes(&descriptor, sizeof descriptor));
  if (is_new) descriptors_.push_back(descriptor);
  heaps_[heap][index / kInBlock][index % kInBlock] = static_cast<uint32_t>(number);
}

Descriptor StoredSlots::at(ObjectId heap, uint32_t index) const {
  Descriptor found;
  for_each(heap, {index, uint64_t{index} + 1},
           [&](uint32_t, const Descriptor& descriptor) { found = descriptor; });
  return found;
}

void StoredSlots::for_each(ObjectId heap, Range slots,
                           const std::function<void(uint32_t, const Descriptor&)>& visit) const {
  const auto blocks = heaps_.find(heap);
  if (blocks == heaps_.end()) return;
  for (auto block = blocks->second.lower_bound(slots.first / kInBlock);
       block != blocks->second.end(); ++block) {
    const uint64_t first = block->first * kInBlock, end = std::min(slots.end, first + kInBlock);
    for (uint64_t index = std::max(first, slots.first); index < end; ++index) {
      if (const uint32_t number = block->second[index - first]; number != 0)
        visit(static_cast<uint32_t>(index), descriptors_[number - 1]);
    }
    if (end == slots.end) break;
  }
}

}  // namespace fp
