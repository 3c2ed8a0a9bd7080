#include "model/named_ranges.h"

#include <gtest/gtest.h>

#include <random>

namespace fp {
namespace {

TEST(NamedRanges, FindWhatALookAtEachWould) {
  std::mt19937 random(1);
  const auto some_range = [&] {
    const uint64_t first = random() % 5000;
    return Range{first, first + 1 + random() % (1U << random() % 12)};
  };
  NamedRanges index;
  std::map<ObjectId, Range> all;
  for (int step = 0; step < 2000; ++step) {
    const ObjectId id{1 + random() % 200};
    if (const auto old = all.extract(id)) {
      index.remove(id, old.mapped());
    } else {
      index.add(id, all[id] = some_range());
    }
    const Range wanted = some_range();
    std::vector<ObjectId> expected;
    for (const auto& [other, range] : all) {
      if (other != id && range.first < wanted.end && wanted.first < range.end)
        expected.push_back(other);
    }
    ASSERT_EQ(index.others_in(wanted, id), expected);
  }
}

}  // namespace
}  // namespace fp
