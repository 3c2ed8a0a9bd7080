#include <gmock/gmock.h>

#include "backend/saved_capture.h"
#include "d3d12/edit/edited_steps.h"
#include "d3d12/edit/looped_steps.h"
#include "model/added_ids.h"

namespace fp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class EditedChain : public testing::Test {
 protected:
  edit::EditedSteps& with(std::vector<std::string> lines) {
    edits_.emplace(file, edit::read_rules({.lines = std::move(lines)}));
    return steps_.emplace(stored, *edits_);
  }

  std::string refusal_of(const std::string& line) {
    try {
      with({line});
    } catch (const Error& error) {
      return error.what();
    }
    return "none";
  }

  static std::vector<int64_t> work_in(StepSource& source) {
    std::vector<int64_t> events;
    for_each_call(source, [&](const Action& action, int64_t event) {
      if (action.runs_shaders() && !action.counts.is_zero()) events.push_back(event);
    });
    return events;
  }

  static int count_of(StepSource& source, steps::Kind kind) {
    int count = 0;
    source.rewind();
    while (const std::optional<Step> step = source.next()) count += step->kind == kind;
    return count;
  }

  const FrameFile file = chain_capture();
  FileSteps stored{file};

 private:
  std::optional<edit::Edits> edits_;
  std::optional<edit::EditedSteps> steps_;
};

TEST_F(EditedChain, HasEveryCallWithNoRule) {
  EXPECT_THAT(work_in(with({})), ElementsAre(13, 18, 23, 27));
}

TEST_F(EditedChain, LacksWhatIsSkipped) {
  edit::EditedSteps& steps = with({"skip event=18", "SKIP pass=1  # the draw"});
  EXPECT_THAT(work_in(steps), ElementsAre(13, 27));
  EXPECT_THAT(steps.results().rules,
              ElementsAre(testing::Pair("skip event=18", 1), testing::Pair("SKIP pass=1", 1)));
}

TEST_F(EditedChain, KnowsWhichCheckpointsARuleCanChange) {
  edit::EditedSteps& steps = with({"skip event=23"});
  work_in(steps);
  EXPECT_THAT((std::array{steps.is_edited(1), steps.is_edited(3), steps.is_edited(4)}),
              ElementsAre(false, true, false));
}

TEST_F(EditedChain, MakesOnePipelineMoreForAChangeOfState) {
  const int pipelines = count_of(stored, steps::Kind::Created);
  edit::EditedSteps& steps = with({"state event=23 write_mask=r"});
  EXPECT_EQ(count_of(steps, steps::Kind::Created), pipelines + 1);
  for_each_call(steps, [](const Action& action, int64_t event) {
    if (!action.runs_shaders()) return;
    EXPECT_EQ(std::to_underlying(action.state.pipeline.value.plain) >= kAddedIdBlock, event == 23)
        << event;
  });
}

TEST_F(EditedChain, RefusesARuleThatCanDoNothing) {
  EXPECT_THAT(refusal_of("skip event=999"), HasSubstr("'skip event=999'"));
  EXPECT_THAT(refusal_of("solid event=13"), HasSubstr("'solid event=13'"));
  EXPECT_THAT(refusal_of("paint event=13"), HasSubstr("paint"));
}

TEST_F(EditedChain, LoopsItsWorkButMakesPipelinesOnce) {
  edit::LoopedSteps looped(stored, 3);
  EXPECT_EQ(count_of(looped, steps::Kind::Submission), 3);
  EXPECT_EQ(looped.finished_runs(), 3U);
  EXPECT_EQ(count_of(looped, steps::Kind::Created), count_of(stored, steps::Kind::Created));
}

}  // namespace

}  // namespace fp
