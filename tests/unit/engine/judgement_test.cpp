
#include "engine/judgement.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "base/hash.h"

namespace fp {
namespace {

Verdict verdict_on(const Bytes& live, const Bytes& replayed,
                   const std::vector<ReachedBytes>& reached,
                   std::optional<bool> left_unchanged = false) {
  return judge_difference(live, replayed, reached, left_unchanged).verdict;
}

constexpr ReachedBytes kPairs{.first = 0, .end = 4, .record_bytes = 2};

TEST(Judgement, WholeRecordsMustChangePlaces) {
  EXPECT_EQ(verdict_on({1, 2, 3, 4}, {3, 4, 1, 2}, {kPairs}), Verdict::OrderDependent);
  EXPECT_EQ(verdict_on({1, 2, 3, 4}, {1, 4, 3, 2}, {kPairs}), Verdict::Unexplained);
  EXPECT_EQ(verdict_on({1, 2, 3, 4}, {3, 4, 3, 4}, {kPairs}), Verdict::Unexplained);
}

TEST(Judgement, NothingOutsideTheReachIsExcused) {
  EXPECT_EQ(verdict_on({1, 2, 3, 4}, {3, 4, 1, 2}, {}), Verdict::Differs);
  EXPECT_EQ(verdict_on({1, 2, 3, 4, 5}, {3, 4, 1, 2, 6}, {kPairs}), Verdict::Differs);
}

TEST(Judgement, RecordsOfAnUnknownSizeShowNothing) {
  EXPECT_EQ(verdict_on({1, 2}, {2, 1}, {{.end = 2}}), Verdict::Unexplained);
}

TEST(Judgement, RecordsThatMayHaveBeenThereShowNothing) {
  EXPECT_EQ(verdict_on({1, 2, 3, 4}, {3, 4, 1, 2}, {kPairs}, true), Verdict::Differs);
  EXPECT_EQ(verdict_on({1, 2, 3, 4}, {3, 4, 1, 2}, {kPairs}, std::nullopt), Verdict::Unexplained);
}

TEST(Judgement, AnyShuffleIsExcusedUntilOneBitChanges) {
  using Record = std::array<uint32_t, 3>;
  std::mt19937 random(1);
  const auto behind_a_header = [](const std::vector<Record>& records) {
    Bytes bytes(sizeof(uint32_t), 9);
    const ByteView rest = view_bytes(records.data(), records.size() * sizeof(Record));
    bytes.insert(bytes.end(), rest.begin(), rest.end());
    return bytes;
  };
  for (int round = 0; round < 100; ++round) {
    std::vector<Record> records(2 + random() % 30);
    for (Record& record : records) std::ranges::generate(record, std::ref(random));
    const Bytes live = behind_a_header(records);
    std::ranges::shuffle(records, random);
    Bytes replayed = behind_a_header(records);
    const ReachedBytes raw{.end = live.size(), .record_bytes = sizeof(Record), .raw = true};
    EXPECT_LE(verdict_on(live, replayed, {raw}), Verdict::OrderDependent);
    replayed[random() % replayed.size()] ^= 1 << random() % 8;
    EXPECT_EQ(verdict_on(live, replayed, {raw}), Verdict::Unexplained);
  }
}

}  // namespace
}  // namespace fp
