#include "d3d12/record/reached_slots.h"

namespace fp::record {

inline ReachedSlots::Known& ReachedSlots::place_for(uint32_t number) {
  constexpr uint64_t kSpread = 0x9e3779b97f4a7c15;
  for (size_t place = number * kSpread >> 32;; ++place) {
    Known& known = known_[place & (known_.size() - 1)];
    if (!known.is_taken || known.number == number) return known;
  }
}

inline ReachedSlots::Known& ReachedSlots::reach(ObjectId heap, uint32_t index, uint32_t number,
                                                WrittenSlots::Block& written) {
  Known* known = &place_for(number);
  if (!known->is_taken) known = &learn(number);
  const uint32_t place = index % WrittenSlots::kInBlock;
  written.settled[place] = known->is_settled ? number : 0;
  if (known->hash == 0 || std::exchange(written.hashes[place], known->hash) == known->hash)
    return *known;
  std::vector<Changes::Run>& runs = changes_.runs_;
  if (runs.empty() || runs.back().heap != heap || runs.back().first + runs.back().count != index)
    runs.push_back({heap, index, 0});
  ++runs.back().count;
  changes_.contents_.push_back(known->index);
  return *known;
}

Descriptor ReachedSlots::at(Described& heap, uint32_t index) {
  const Slot& slot = heap.object->as<DescriptorHeap>()->slots[index];
  WrittenSlots::Block& written = heap.slots.block_of(index, descriptions().searches());
  const uint32_t place =
      reach(heap.object->id, index, slot.load(std::memory_order_acquire), written).index;
  return changes_.descriptors_[place];
}

void ReachedSlots::for_each(Described& heap, Range slots, SlotPurpose purpose,
                            const std::function<void(const Descriptor&)>& visit) {
  const Slot* const all = heap.object->as<DescriptorHeap>()->slots.data();
  const ObjectId id = heap.object->id;
  const auto is_written = [](const Slot& slot) {
    return slot.load(std::memory_order_relaxed) != 0;
  };
  for (uint64_t end = slots.first; end < slots.end;) {
    const uint64_t first =
        std::exchange(end, std::min(slots.end, align_up(end + 1, WrittenSlots::kInBlock)));
    if (std::none_of(all + first, all + end, is_written)) continue;
    WrittenSlots::Block& written = heap.slots.block_of(first, descriptions().searches());
    for (uint64_t index = first; index < end; ++index) {
      const uint32_t number = all[index].load(std::memory_order_acquire);
      // An array may hold all of a game's textures, and each submission reaches it.
      if (!purpose.promotes && written.settled[index % WrittenSlots::kInBlock] == number) continue;
      Known& known = reach(id, index, number, written);
      if (std::exchange(known.purpose, purpose.number) != purpose.number)
        visit(changes_.descriptors_[known.index]);
    }
  }
}

ReachedSlots::Known& ReachedSlots::learn(uint32_t number) {
  std::deque<Descriptor>& all = changes_.descriptors_;
  if (2 * all.size() >= known_.size()) {
    for (const Known& each : std::exchange(known_, std::vector<Known>(4 * known_.size()))) {
      if (each.is_taken) place_for(each.number) = each;
    }
  }
  const Resolved resolved = resolve_(descriptions().read(number));
  const Descriptor& view = all.emplace_back(resolved.view);
  // Padding can only make a slot be written twice.
  const uint64_t hash = hash_bytes(view_bytes(&view, sizeof view)).low | 1;
  return place_for(number) = {.hash = view.kind == DescriptorKind::Unwritten ? 0 : hash,
                              .number = number,
                              .index = static_cast<uint32_t>(all.size() - 1),
                              .is_taken = true,
                              .is_settled = resolved.is_settled};
}

ReachedSlots::Changes ReachedSlots::take_changes() {
  std::ranges::fill(known_, Known{});
  return std::exchange(changes_, {});
}

steps::Descriptors ReachedSlots::Changes::step(ObjectId device) const {
  steps::Descriptors all{device};
  all.slots.reserve(contents_.size());
  auto content = contents_.begin();
  for (const auto& [heap, first, count] : runs_) {
    for (uint32_t i = 0; i < count; ++i)
      all.slots.push_back({heap, first + i, descriptors_[*content++]});
  }
  return all;
}

}  // namespace fp::record
