// The planner, the seal, the checks and the cut must agree on what each call reaches.
#include <gmock/gmock.h>

#include "backend/saved_capture.h"
#include "base/text.h"
#include "d3d12/check/action_touches.h"
#include "d3d12/plan/planner.h"
#include "d3d12/replay/cut_survey.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

// Whether it is written, by resource, by event.
using Reached = std::map<int64_t, std::map<ObjectId, bool>>;

Reached by_the_seal(const FrameFile& file) {
  Reached all;
  for (Statement row = file.prepare("SELECT event, resource, writes FROM uses UNION SELECT event, "
                                    "resource, writes FROM possible_uses");
       row.step();)
    all[row.integer(0)][ObjectId(row.integer(1))] |= row.integer(2) != 0;
  return all;
}

// Calls `visitor(submission, events, objects)` for each, with the objects as it finds them.
void for_each_submission(const FrameFile& file, auto visitor) {
  FileSteps source(file);
  StoredObjects objects(source);
  while (const std::optional<Step> step = source.next()) {
    objects.follow(*step);
    if (step->kind == steps::Kind::Submission)
      visitor(unpacked<steps::Submission>(step->bytes), step->events, objects);
  }
}

// Only the tables read a pipeline's fixed state. The others must reckon with each vertex buffer
// that is bound, and with a depth target whether or not the pipeline writes it.
void leave_out_what_fixed_state_decides(const FrameFile& file, Reached& reached) {
  for_each_submission(
      file, [&](const steps::Submission& submission, const auto& event_of, StoredObjects& objects) {
        interpret(tapes_of(submission), objects, [&](const Action& action) {
          const auto uses = reached.find(event_of.at(action.number));
          if (action.kind != ActionKind::Draw || uses == reached.end()) return;
          for (const auto& [view, by] : action.state.vertices) {
            if (const auto place = objects.locate(view.BufferLocation))
              uses->second.try_emplace(place->buffer, false);
          }
          for (const Descriptor& view : action.state.targets.value) {
            if (view.kind == DescriptorKind::Dsv && uses->second.contains(view.resource))
              uses->second[view.resource] = false;
          }
        });
      });
}

// The draws and dispatches that need no records, and that a replay runs.
std::vector<int64_t> plain_work(const FrameFile& file) {
  std::vector<int64_t> events;
  for_each_submission(
      file, [&](const steps::Submission& submission, const auto& event_of, StoredObjects& objects) {
        interpret(tapes_of(submission), objects, [&](const Action& action) {
          if (action.runs_shaders() && !action.counts.is_zero() &&
              !submission.plan.is_left_out(action.number) &&
              !std::ranges::contains(submission.plan.addressed, action.number)) {
            events.push_back(event_of.at(action.number));
          }
        });
      });
  return events;
}

Reached by_the_checks(const FrameFile& file) {
  Reached all;
  for_each_submission(
      file, [&](const steps::Submission& submission, const auto& event_of, StoredObjects& objects) {
        Findings findings;
        DescriptorCheck descriptors(objects, findings);
        descriptors.start_submission();
        interpret(tapes_of(submission), objects, [&](const Action& action) {
          const int64_t event = event_of.at(action.number);
          const ActionTouches touches =
              touches_of({action, {event}, [](uint32_t) { return EventSite{}; }}, descriptors);
          if (!touches.is_whole) return;
          auto& reached = all[event];
          for (const Touch& touch : touches.all) reached[touch.id()] |= touch.use.writes;
        });
      });
  return all;
}

std::map<ObjectId, bool> by_the_cut(const FrameFile& file, int64_t event) {
  FileSteps source(file);
  const cutting::SurveyedSteps survey =
      cutting::survey_for_cut(source, {EventId(event), EventId(event)});
  const Work& work = *std::ranges::find_if(survey.works, &Work::chosen);
  std::map<ObjectId, bool> reached;
  for (const RegionUse& use : work.uses) reached[use.region.resource] |= use.writes;
  for (const RegionUse& use : work.shared ? *work.shared : work.uses)
    reached[use.region.resource] |= use.writes;
  return reached;
}

// It tells only of whole submissions, so this has the event of each one's first call.
Reached by_the_planner(const FrameFile& file) {
  Reached all;
  const CaptureSettings settings;
  for_each_submission(
      file, [&](const steps::Submission& submission, const auto& event_of, StoredObjects& objects) {
        if (event_of.empty() || !submission.plan.addressed.empty()) return;
        const std::vector<TapedList> lists = tapes_of(submission);
        const Planned planned = plan_submission(
            {objects.queue_type(submission.queue), lists, settings, /*may_wait=*/false}, objects);
        for (const auto& [resource, use] : planned.uses)
          all[event_of.front()][resource] = use.written;
      });
  return all;
}

std::vector<fs::path> captures_to_agree_on() {
  std::vector<fs::path> all;
  // The variable may name a folder of captures too.
  for (const char* const place :
       {TESTS_DIR "/compatibility",
        static_cast<const char*>(std::getenv("FRAMEPROOF_TEST_CAPTURE"))}) {
    if (place && !fs::is_directory(place)) all.emplace_back(place);
    if (!place || !fs::is_directory(place)) continue;
    for (const fs::path& path : fs::recursive_directory_iterator(place)) {
      if (path.extension() == ".frame" && FrameFile::api_of(path) != "vulkan") all.push_back(path);
    }
  }
  return all;
}

TEST(Agreement, TheSealTheChecksAndTheCutSeeEachCallAlike) {
  size_t compared = 0;
  for (const fs::path& path : captures_to_agree_on()) {
    const FrameFile file = saved_capture(path);
    Reached sealed = by_the_seal(file);
    Reached checked = by_the_checks(file);
    Reached cut;
    const std::vector<int64_t> events = plain_work(file);
    for (const int64_t event : events | std::views::stride(events.size() / 40 + 1))
      cut[event] = by_the_cut(file, event);
    for (Reached* each : {&sealed, &checked, &cut}) leave_out_what_fixed_state_decides(file, *each);
    for (const auto& [event, reached] : cut) {
      SCOPED_TRACE(text("{}, event {}", path.string(), event));
      EXPECT_EQ(reached, sealed[event]);
      if (checked.contains(event)) {
        EXPECT_EQ(checked.at(event), sealed[event]);
      }
      compared += reached.size();
    }
  }
  EXPECT_GT(compared, 100U);
}

TEST(Agreement, ThePlannerSeesWhatTheSealLists) {
  size_t compared = 0;
  for (const fs::path& path : captures_to_agree_on()) {
    const FrameFile file = saved_capture(path);
    const Reached sealed = by_the_seal(file);
    Statement end = file.prepare(
        "SELECT last_event FROM submissions WHERE ?1 BETWEEN first_event AND last_event");
    for (const auto& [first, planned] : by_the_planner(file)) {
      ASSERT_TRUE(end.with(first).step());
      std::map<ObjectId, bool> listed;
      for (const auto& [event, reached] :
           std::ranges::subrange(sealed.lower_bound(first), sealed.upper_bound(end.integer(0)))) {
        for (const auto& [resource, writes] : reached) listed[resource] |= writes;
      }
      EXPECT_EQ(planned, listed) << path << ", from event " << first;
      compared += listed.size();
    }
  }
  EXPECT_GT(compared, 50U);
}

}  // namespace

}  // namespace fp
