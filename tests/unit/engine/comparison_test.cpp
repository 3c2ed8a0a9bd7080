#include <gmock/gmock.h>

#include "engine/corpus.h"
#include "engine/narrowing.h"
#include "fake_backend.h"

namespace fp {
namespace {

using comparing::Match;

TEST(Comparison, NarrowsToTheDrawThatIsDropped) {
  const fake::FakeCapture capture;
  const FrameFile file(capture.path);
  for (const uint64_t draw : {1, 2, 137, int{fake::kDraws}}) {
    const comparing::Comparison comparison(file,
                                           {.runtimes = {{text("drop {}", draw)}, {"sound"}}});
    EXPECT_EQ(comparison.exit_code(), ExitCode::Difference);
    EXPECT_EQ(comparison.count(0, Match::Differs), 1U);
    const comparing::FirstDifference first = first_difference(comparison, true).value();
    EXPECT_EQ(std::tuple(first.event, first.suspect, first.reference), std::tuple(draw, 1U, 2U));
  }
}

TEST(Comparison, NamesNoDrawWithNoReference) {
  const fake::FakeCapture capture;
  const FrameFile file(capture.path);
  const comparing::Comparison comparison(file, {.runtimes = {{"drop 5"}}});
  EXPECT_EQ(first_difference(comparison, true).value().event, std::nullopt);
}

TEST(Comparison, KeepsWhatWasReadBeforeACrash) {
  const fake::FakeCapture capture;
  const FrameFile file(capture.path);
  const comparing::Comparison comparison(file, {.runtimes = {{"crash"}}});
  EXPECT_EQ(comparison.rows[0].findings[0].match, Match::Identical);
  EXPECT_EQ(comparison.rows[1].findings[0].match, Match::Missing);
  EXPECT_EQ(comparison.exit_code(), ExitCode::RuntimeFailed);
}

TEST(Corpus, ExcusesOnlyTheDifferenceThatIsKnown) {
  const fake::FakeCapture excused;
  const fake::FakeCapture other;
  const CorpusSettings settings{.runtime = {"drop 5"},
                                .jobs = 2,
                                .known = {{.line = 1, .pattern = excused.path, .checkpoint = 1},
                                          {.line = 2, .pattern = "*.frame", .checkpoint = 2}}};
  std::vector<FileResult> results;
  verify_files({excused.path, other.path, "absent.frame"}, settings,
               [&](const FileResult& result) { results.push_back(result); });
  ASSERT_EQ(results.size(), 3U);
  EXPECT_EQ(std::tuple(results[0].outcome, results[1].outcome, results[2].outcome),
            std::tuple(FileOutcome::Known, FileOutcome::Differs, FileOutcome::BadFile));
  EXPECT_EQ(results[0].excused, std::set<uint64_t>{1});
  EXPECT_EQ(results[0].unused_lines, std::vector<size_t>{2});
}

}  // namespace

}  // namespace fp
