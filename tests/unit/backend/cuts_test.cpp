#include <gmock/gmock.h>

#include "backend/saved_capture.h"
#include "base/error.h"
#include "d3d12/replay/cut_survey.h"
#include "engine/cut_choice.h"

namespace fp {
namespace {

using testing::ElementsAre;

struct ChainCut {
  ChainCut(uint64_t event, bool with_dependencies) {
    const FrameFile file = chain_capture();
    FileSteps source(file);
    const auto survey =
        cutting::survey_for_cut(source, {EventId{event}, EventId{event}, with_dependencies});
    choice = choose_for_cut(survey);
    for_each_call(source, [&](const Action& action, int64_t at) {
      if (choice.calls.contains({survey.last.step, action.number}))
        (action.runs_shaders() ? work : state).push_back(at);
    });
    for (const auto& [step, all] : choice.fills) {
      for (const Fill& fill : all) {
        if (fill.region.resource == ObjectId{8}) sources.push_back(fill.source);
      }
    }
  }

  Choice choice;
  std::vector<int64_t> work, state;
  std::vector<ByteSource> sources;  // Of the buffer that the dispatches add to.
};

TEST(Cut, StartsFromTheLiveRunsBytesAndKeepsOnlyItsOwnState) {
  const ChainCut cut(18, false);
  EXPECT_THAT(cut.work, ElementsAre(18));
  EXPECT_THAT(cut.state, testing::IsSupersetOf({4, 15, 16, 17}));
  EXPECT_THAT(cut.state, testing::Not(testing::Contains(testing::AnyOf(5, 6, 7, 10, 12))));
  ASSERT_EQ(cut.sources.size(), 1U);
  EXPECT_EQ(std::pair(cut.sources[0].kind, cut.sources[0].copy),
            std::pair(ByteSource::Kind::Checkpoint, 1UL));
  EXPECT_FALSE(cut.choice.resources.contains(ObjectId{14}));
}

TEST(Cut, WithDependenciesKeepsWhatFeedsItAndNoMore) {
  EXPECT_THAT(ChainCut(27, true).work, ElementsAre(13, 18, 27));
  EXPECT_THAT(ChainCut(23, true).work, ElementsAre(23));
}

TEST(Cut, RefusesWhatIsNoDrawOrDispatch) {
  EXPECT_THROW(ChainCut(14, false), Error);
  EXPECT_THROW(ChainCut(999, false), Error);
}

}  // namespace

}  // namespace fp
