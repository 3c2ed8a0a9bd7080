#include "engine/profile.h"

#include <gtest/gtest.h>

namespace fp {
namespace {

constexpr live::MainShader kProfiledShader{.draws = true, .stage = Stage::Pixel, .hash = {0, 1}};

live::TimedSubmission one_timed_call(uint64_t frame, int64_t nanoseconds,
                                     std::optional<uint64_t> invocations = {}) {
  live::TimedSubmission submission{.frame = frame};
  submission.add_call(kProfiledShader, nanoseconds, invocations);
  return submission;
}

TEST(Profile, AddsUpAFramesSubmissionsInAnyOrder) {
  Profile profile;
  profile.add("a", one_timed_call(1, 10, 100));
  profile.add("a", one_timed_call(2, 50));
  profile.add("a", one_timed_call(1, 20, 200));
  profile.add("another process", one_timed_call(1, 70));
  const TimeResult result = profile.result("game");
  EXPECT_EQ(result.unit, "frame");
  ASSERT_EQ(result.events.size(), 1U);
  const TimedRow& row = result.events[0];
  EXPECT_EQ(std::tuple(row.runs, row.time.min, row.time.median, row.time.max),
            std::tuple(3U, 30, 50, 70));
  EXPECT_EQ(row.total.fields(), std::tuple(150, 4U, 2U, 300U));
}

TEST(Profile, CountsSubmissionsWhereNothingIsPresented) {
  Profile profile;
  for (const int64_t time : {10, 30, 20}) profile.add("a", one_timed_call(1, time));
  const TimeResult result = profile.result("test");
  EXPECT_EQ(std::tuple(result.unit, result.runs, result.frame.median),
            std::tuple("submission", 3U, 20));
}

TEST(Profile, ALongRunKeepsItsTotalsAndRangeAndSamplesAllOfIt) {
  constexpr int64_t kFrames = 100000;
  Profile profile;
  for (int64_t frame = 1; frame <= kFrames; ++frame) profile.add("a", one_timed_call(frame, frame));
  const TimedRow row = profile.result("game").events.at(0);
  EXPECT_EQ(std::tuple(row.time.min, row.time.max, row.total.nanoseconds),
            std::tuple(1, kFrames, kFrames * (kFrames + 1) / 2));
  EXPECT_NEAR(row.time.median, 50000, 5000);
}

TEST(Profile, IsIncompleteWithTheTimesOfTwoAdapters) {
  Profile profile;
  profile.add("a", one_timed_call(1, 10));
  profile.add("a", RanOn{.adapter = "one"});
  EXPECT_EQ(profile.result("game").exit_code(), ExitCode::Fine);
  profile.add("a", RanOn{.adapter = "two"});
  EXPECT_EQ(profile.result("game").exit_code(), ExitCode::Incomplete);
}

}  // namespace
}  // namespace fp
