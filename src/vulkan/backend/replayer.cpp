#include "vulkan/backend/replayer.h"

#include "rules/rule_files.h"
#include "seal/lasting_gaps.h"
#include "vulkan/cut/cut.h"
#include "vulkan/cut/singled_command.h"
#include "vulkan/edit/edited_steps.h"
#include "vulkan/replay/frame_timer.h"
#include "vulkan/replay/readings.h"
#include "vulkan/stored/respool.h"

namespace fp::vk {
namespace {

// Writes a replay as a spool of its own, whose checkpoints are what the replay left.
class ReplayCapture {
 public:
  ReplayCapture(const FrameFile& file, StepSource& source, const std::filesystem::path& path)
      : spool(path, source), gaps_(file) {
    spool.write(steps::Meta{"first_frame", file.meta("first_frame")});
  }

  void add(const Step& step) {
    if (step.plan()) gaps_.add_planned(step.plan()->gaps);
    if (!step.events.empty()) add_gaps_up_to(step.events.back());
    spool.add(step);
  }

  void finish(const RanOn& on) {
    for (const steps::Meta& fact : facts_of_run(on)) spool.write(fact);
    add_gaps_up_to(INT64_MAX);
    spool.finish();
  }

  Respool spool;

 private:
  void add_gaps_up_to(int64_t event) {
    for (const steps::Missed& missed : gaps_.take_up_to(event)) spool.write(missed);
  }

  LastingGaps gaps_;
};

class Watcher : public ReplayObserver {
 public:
  explicit Watcher(std::function<void(int64_t event)> at_event) : at_event_(std::move(at_event)) {}

  std::optional<ReplayCapture> capture;
  std::set<std::string> problems;

 private:
  void reached(const Step& step) override {
    if (!step.events.empty()) at_event_(step.event);
    if (capture) capture->add(step);
  }
  void found(const Copy& copy, ByteView bytes) override {
    if (capture) capture->spool.add_bytes(copy, bytes);
  }
  void unread(const Copy& copy, const std::string& why) override {
    if (capture) capture->spool.add_failure(copy, why);
  }
  void left_out(const std::string& why) override { problems.insert(why); }
  void unwritten(const Copy& copy, const std::string& why) override {
    problems.insert(not_put_back(copy.kind, copy.region.resource, why));
  }

  std::function<void(int64_t)> at_event_;
};

class VulkanReplayer : public Replayer {
 public:
  VulkanReplayer(const FrameFile& file, const std::vector<edit::Rule>& rules,
                 std::unique_ptr<ReplayTarget> target, RanOn on, const ReplayOptions& options)
      : file_(file),
        target_(std::move(target)),
        on_(std::move(on)),
        options_(options),
        stored_(file),
        edited_(rules.empty() ? nullptr
                              : std::make_unique<editing::EditedSteps>(stored_, file, rules)),
        steps_(edited_ ? static_cast<StepSource&>(*edited_) : stored_) {}

 private:
  std::set<std::string> replay(const ReplayRequest& request) override {
    Watcher watcher([&, events = file_.count("events")](int64_t event) {
      request.progress("Replaying", event, events);
    });
    if (request.spool) watcher.capture.emplace(file_, steps_, *request.spool);
    ReplayOptions options = options_;
    options.checkpoints = request.spool.has_value();
    for (uint64_t run = 0; request.runs == 0 || run < request.runs; ++run)
      target_->replay(steps_, watcher, options);
    if (watcher.capture) watcher.capture->finish(on_);
    return std::move(watcher.problems);
  }

  void read(const ReadingRequest& request, ReadingSink& sink) override {
    take_readings(steps_, request, *target_, options_, sink);
  }

  FrameTimes time(uint64_t runs, const std::function<TimedRun(uint64_t)>& kind_of_run) override {
    ReplayOptions options = options_;
    options.checkpoints = false;
    FrameTimer timer;
    for (uint64_t run = 0; run < runs; ++run) {
      timer.run = kind_of_run(run);
      target_->replay(steps_, timer, options);
    }
    return std::move(timer.times);
  }

  CutSummary cut(const CutRequest& request, bool may_run, Choice (*choose)(const Survey&),
                 const LiveBytes& live, const std::filesystem::path& spool) override {
    std::optional<cutting::SingledCommand> singled;
    if (request.command)
      singled.emplace(steps_, editing::first_added_id(file_), request.first, *request.command,
                      live);
    StepSource& source = singled ? *singled : steps_;
    const cutting::SurveyedSteps survey = cutting::survey_for_cut(source, request);
    return cutting::write_cut(source, survey, choose(survey), may_run, *target_, options_, spool);
  }

  bool is_edited(uint64_t checkpoint) const override {
    return edited_ && edited_->is_edited(checkpoint);
  }
  EditResults edits() const override { return edited_ ? edited_->results() : EditResults{}; }

  const FrameFile& file_;
  std::unique_ptr<ReplayTarget> target_;
  RanOn on_;
  ReplayOptions options_;
  FileSteps stored_;
  std::unique_ptr<editing::EditedSteps> edited_;  // Null with no rules.
  StepSource& steps_;
};

}  // namespace

std::unique_ptr<Replayer> make_replayer(const FrameFile& file, const Rules& rules,
                                        std::unique_ptr<ReplayTarget> target, RanOn on,
                                        const ReplayOptions& options) {
  return std::make_unique<VulkanReplayer>(file, edit::read_rules(rules), std::move(target),
                                          std::move(on), options);
}

}  // namespace fp::vk
