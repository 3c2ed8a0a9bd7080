#include "d3d12/record/descriptions.h"

#include <gtest/gtest.h>

#include <thread>

#include "d3d12/record/object.h"

namespace fp::record {
namespace {

Descriptor view_of(uint64_t resource) {
  return {.kind = DescriptorKind::Srv, .resource = ObjectId{resource}};
}

TEST(Descriptions, CopiesOutliveTheirSourcesAndMemoryStaysFlat) {
  Descriptions all;
  std::vector<Slot> slots(1000);
  all.add_heap(slots);
  constexpr uint64_t kStep = 200;
  for (uint64_t made = kStep; made < kStep * slots.size(); ++made) {
    all.write(slots[0], view_of(made));
    if (made % kStep == 0) Descriptions::copy(&slots[made / kStep], slots.data(), 1);
  }
  for (size_t index = 1; index < slots.size(); ++index)
    ASSERT_EQ(all.read(slots[index]).resource, ObjectId{index * kStep});
  EXPECT_LT(all.capacity(), 25'000U);
}

// One descriptor goes down the heap, against the search, and is wiped out behind itself.
TEST(Descriptions, OneThatMovesDuringASearchIsKept) {
  Descriptions all;
  std::vector<Slot> slots(4096);
  all.add_heap(slots);
  all.write(slots[2], view_of(1));
  std::atomic<bool> done = false;
  const std::jthread writer([&] {
    for (uint64_t made = 2; made < 400'000; ++made) all.write(slots[0], view_of(made));
    done = true;
  });
  const auto copy = [&](size_t to, size_t from) {
    Descriptions::copy(&slots[to], &slots[from], 1);
    all.finish_copies();
  };
  for (size_t at = 2; !done;) {
    const size_t next = at == 2 ? slots.size() - 1 : 2;
    copy(next, at);
    copy(std::exchange(at, next), 1);
    ASSERT_EQ(all.read(slots[at]).resource, ObjectId{1});
  }
}

TEST(HeapIndex, TellsInterleavedHeapsApartAndForgetsThoseThatAreGone) {
  constexpr uint32_t kIncrement = 24;
  std::vector<Slot> slots(3000);
  const auto heap_at = [&](uint64_t start, size_t part) {
    return DescriptorHeap{.info = {.increment = kIncrement},
                          .handles = {.start = start},
                          .slots = std::span(slots).subspan(part * 1000, 1000)};
  };
  HeapIndex index;
  DescriptorHeap first = heap_at(4096, 0);
  DescriptorHeap between = heap_at(4097, 1);
  DescriptorHeap later = heap_at(4096, 2);
  index.add(first);
  index.add(between);
  const auto slot_at = [&](uint64_t handle) {
    const std::span<Slot> found = index.slots_from(handle);
    return found.empty() ? -1 : found.data() - slots.data();
  };
  for (const int64_t slot : {0, 1, 500, 999}) {
    const uint64_t handle = 4096 + slot * kIncrement;
    EXPECT_EQ(
        (std::array{slot_at(handle), slot_at(handle), slot_at(handle + 1), slot_at(handle + 8)}),
        (std::array<int64_t, 4>{slot, slot, 1000 + slot, -1}));
  }
  EXPECT_EQ(slot_at(4096 + 1000 * kIncrement), -1);
  EXPECT_EQ(slot_at(4096), 0);
  index.remove(first);
  EXPECT_EQ(slot_at(4096), -1);
  index.add(later);
  EXPECT_EQ(slot_at(4096), 2000);
}

}  // namespace
}  // namespace fp::record
