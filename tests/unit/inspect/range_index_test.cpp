#include "inspect/range_index.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace fp {
namespace {

TEST(RangeIndex, FindsWhatALookAtEachRangeFinds) {
  for (const size_t size : {0, 1, 7, 8, 9, 64, 65, 700}) {
    std::mt19937 random(size);
    std::vector<Range> ranges;
    for (size_t i = 0; i < size; ++i) {
      const uint64_t start = random() % 50 == 0 ? random() % 1000 : i * 4 % 1000;
      ranges.push_back({start, start + random() % 6});
    }
    const RangeIndex index(ranges);
    for (int round = 0; round < 500; ++round) {
      const uint64_t start = random() % 1100;
      const Range wanted{start, start + random() % 9};
      const auto misses = [&](size_t i) {
        return std::max(ranges[i].first, wanted.first) >= std::min(ranges[i].end, wanted.end);
      };
      const size_t from = random() % (size + 1);
      size_t back = from, on = from;
      while (back > 0 && misses(back - 1)) --back;
      while (on < size && misses(on)) ++on;
      ASSERT_EQ(index.back_to_overlap(from, wanted), back);
      ASSERT_EQ(index.on_to_overlap(from, wanted), on);
    }
  }
}

}  // namespace
}  // namespace fp
