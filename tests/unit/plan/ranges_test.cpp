#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>
#include <random>

#include "d3d12/interpret/address_map.h"
#include "model/range_set.h"

namespace fp {
namespace {

using Bits = std::bitset<64>;

Bits bits_of(const std::vector<Range>& ranges) {
  Bits bits;
  for (const auto [first, end] : ranges) {
    for (uint64_t i = first; i < end; ++i) bits.set(i);
  }
  return bits;
}

TEST(RangeSet, AgreesWithASetOfBits) {
  std::mt19937 random(1);
  const auto some_range = [&] {
    const uint64_t first = random() % 56;
    return Range{first, first + random() % 8};
  };
  for (int round = 0; round < 200; ++round) {
    RangeSet set;
    Bits model;
    for (int step = 0; step < 12; ++step) {
      const Range added = some_range();
      const Range asked = some_range();
      set.add(added);
      model |= bits_of({added});
      if (const Range removed = some_range(); random() % 3 == 0) {
        set.remove(removed);
        model &= ~bits_of({removed});
      }
      ASSERT_EQ(bits_of(set.ranges()), model);
      ASSERT_EQ(set.ranges().size(), (model & ~(model << 1)).count());
      ASSERT_EQ(bits_of(set.missing(asked)), bits_of({asked}) & ~model);
    }
  }
}

TEST(AddressMap, FindsTheBufferThatReachesFurthest) {
  AddressMap map;
  map.add(ObjectId{1}, 1000, 500);
  map.add(ObjectId{2}, 1100, 100);
  map.add(ObjectId{3}, 1400, 200);
  const auto at = [&](uint64_t address) {
    const BufferPlace place = map.find(address).value_or(BufferPlace{});
    return std::pair(static_cast<int>(place.buffer), static_cast<int>(place.offset));
  };
  EXPECT_EQ(at(999), std::pair(0, 0));
  EXPECT_EQ(at(1150), std::pair(1, 150));
  EXPECT_EQ(at(1450), std::pair(3, 50));
  EXPECT_EQ(at(1600), std::pair(0, 0));
  map.remove(ObjectId{1});
  EXPECT_EQ(at(1150), std::pair(2, 50));
  EXPECT_EQ(at(1300), std::pair(0, 0));
}

TEST(AddressMap, AStretchHoldsOnlyAddressesOfItsBuffer) {
  std::mt19937 random(1);
  AddressMap map;
  for (uint64_t id = 1; id < 40; ++id)
    map.add(ObjectId{id}, 1 + random() % 1000, 1 + random() % (id * 4));
  for (uint64_t address = 0; address < 1200; ++address) {
    const BufferStretch stretch = map.stretch_at(address);
    ASSERT_EQ(stretch.holds(address), map.find(address).has_value());
    for (uint64_t other = stretch.addresses.first; other < stretch.addresses.end; ++other)
      ASSERT_EQ(map.find(other).value_or(BufferPlace{}).buffer, stretch.buffer);
  }
}

}  // namespace
}  // namespace fp
