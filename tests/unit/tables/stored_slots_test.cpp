#include "d3d12/stored/stored_slots.h"

#include <gtest/gtest.h>

#include <random>

namespace fp {
namespace {

TEST(StoredSlots, HoldWhatAPlainMapWould) {
  constexpr ObjectId kHeap{1}, kOther{2};
  std::mt19937 random(3);
  StoredSlots slots;
  std::map<uint32_t, ObjectId> plain;
  for (int round = 0; round < 400; ++round) {
    const uint32_t index = round == 200 ? UINT32_MAX : random() % 700;
    const Descriptor view{.kind = DescriptorKind::Srv, .resource = ObjectId{1 + random() % 90}};
    slots.set(kHeap, index, view);
    slots.set(kOther, index / 2, view);
    plain[index] = view.resource;

    const uint32_t first = random() % 700, end = first + random() % 200;
    const bool to_the_end = round % 10 == 0;
    std::map<uint32_t, ObjectId> found;
    slots.for_each(kHeap, {first, to_the_end ? UINT64_MAX : end},
                   [&](uint32_t at, const Descriptor& each) { found[at] = each.resource; });
    ASSERT_EQ(found, std::map(plain.lower_bound(first),
                              to_the_end ? plain.end() : plain.lower_bound(end)));
    ASSERT_EQ(slots.at(kHeap, first).resource,
              plain.contains(first) ? plain[first] : ObjectId::None);
  }
  slots.forget(kHeap);
  EXPECT_EQ(slots.at(kHeap, UINT32_MAX).kind, DescriptorKind::Unwritten);
  EXPECT_EQ(slots.at(kOther, UINT32_MAX / 2).kind, DescriptorKind::Srv);
}

}  // namespace
}  // namespace fp
