#include <gmock/gmock.h>

#include <array>
#include <random>

#include "model/range_set.h"

namespace fp {
namespace {

TEST(RangeSet, AgreesWithASetOfNumbers) {
  constexpr uint64_t kNumbers = 40;
  std::mt19937_64 random(1);
  const auto some_range = [&] { return Range{random() % kNumbers, random() % (kNumbers + 1)}; };
  for (int round = 0; round < 300; ++round) {
    RangeSet set;
    std::array<bool, kNumbers> has{};
    const auto runs_of = [&](bool wanted, Range within) {
      std::vector<Range> runs;
      for (uint64_t n = within.first; n < within.end; ++n) {
        if (has[n] != wanted) continue;
        (runs.empty() || runs.back().end != n ? runs.emplace_back(n) : runs.back()).end = n + 1;
      }
      return runs;
    };
    for (int change = 0; change < 12; ++change) {
      const Range range = some_range();
      const bool adds = random() % 3 != 0;
      adds ? set.add(range) : set.remove(range);
      for (uint64_t n = range.first; n < range.end; ++n) has[n] = adds;
      const Range asked = some_range();
      ASSERT_EQ(set.ranges(asked), runs_of(true, asked));
      ASSERT_EQ(set.missing(asked), runs_of(false, asked));
    }
  }
}

}  // namespace

}  // namespace fp
