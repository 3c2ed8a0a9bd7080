
#include "engine/difference.h"

#include <gtest/gtest.h>

#include <array>

#include "base/hash.h"

namespace fp {
namespace {

TEST(Difference, CountsAndPlacesTexels) {
  const Grid grid{.width = 4, .height = 3, .depth = 2, .samples = 2};
  const Bytes captured(size_t{48} * 2);
  Bytes replayed = captured;
  const auto texel = [&](size_t x, size_t y, size_t z, size_t sample) {
    return &replayed[2 * (x + 4 * (y + 3 * (z + 2 * sample)))];
  };
  texel(3, 1, 1, 0)[0] = texel(3, 1, 1, 0)[1] = 7;
  texel(1, 2, 0, 1)[1] = 1;
  const Difference found = find_difference(captured, replayed, grid);
  EXPECT_EQ(std::pair(found.count, found.total), std::pair(uint64_t{2}, uint64_t{48}));
  EXPECT_EQ(found.first, (std::array<uint64_t, 4>{3, 1, 1, 0}));
  EXPECT_EQ(found.least, (std::array<uint64_t, 2>{1, 1}));
  EXPECT_EQ(found.most, (std::array<uint64_t, 2>{3, 2}));
  EXPECT_EQ(found.replayed, (Bytes{7, 7}));
}

}  // namespace
}  // namespace fp
