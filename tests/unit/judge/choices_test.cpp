// Which ways a thread is led, and when it is said that some were left out.
#include "judge/choices.h"

#include <gtest/gtest.h>

#include <set>

namespace fp::judge {
namespace {

// Each way of the first thread, as a bit for each of its choices.
std::multiset<uint32_t> ways_with(uint32_t forks, bool is_shared, Choices& choices) {
  std::multiset<uint32_t> all;
  choices.begin(4, 4);
  do {
    uint32_t way = 0;
    for (uint32_t fork = 0; fork < forks; ++fork) way = way * 2 + choices.choose(0, is_shared, 2);
    all.insert(way);
  } while (choices.next());
  return all;
}

TEST(Choices, EachWayIsTakenOnce) {
  for (const bool is_shared : {false, true}) {
    Choices choices;
    EXPECT_EQ(ways_with(3, is_shared, choices), (std::multiset<uint32_t>{0, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_FALSE(choices.is_cut_short(0));
  }
}

TEST(Choices, TooManyWaysAreCutShort) {
  Choices choices;
  EXPECT_EQ(ways_with(8, /*is_shared=*/false, choices).size(), kMostWays);
  EXPECT_TRUE(choices.is_cut_short(0));
  EXPECT_FALSE(choices.is_cut_short(1));
}

}  // namespace
}  // namespace fp::judge
