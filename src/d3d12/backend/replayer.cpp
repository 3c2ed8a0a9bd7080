#include "d3d12/backend/replayer.h"

#include "d3d12/backend/replay_capture.h"
#include "d3d12/edit/edited_steps.h"
#include "d3d12/edit/looped_steps.h"
#include "d3d12/edit/singled_command.h"
#include "d3d12/replay/cut.h"
#include "d3d12/replay/frame_timer.h"
#include "d3d12/replay/overlaps.h"
#include "d3d12/replay/readings.h"

namespace fp {
namespace {

class Watcher : public ReplayObserver {
 public:
  Watcher(edit::EditedSteps& steps, ReplayCapture* capture,
          std::function<void(int64_t event)> at_event)
      : steps_(steps), capture_(capture), at_event_(std::move(at_event)) {}

  std::set<std::string> problems;

 private:
  void reached(const Step& step) override {
    if (!step.events.empty()) at_event_(step.events.front());
    reads_prints_ = steps_.reads_prints(step);
    if (capture_ && !reads_prints_) capture_->add(step);
  }

  void found(const Copy& copy, ByteView bytes) override {
    if (!steps_.take_prints(copy.id, bytes) && capture_) capture_->spool().add_bytes(copy, bytes);
  }

  void unread(const Copy& copy, const std::string& why) override {
    if (reads_prints_) problems.insert(text("the prints were not read back: {}", why));
    if (!reads_prints_ && capture_) capture_->spool().add_failure(copy, why);
  }

  void left_out(const std::string& why) override { problems.insert(why); }

  void unwritten(const Copy& copy, const std::string& why) override {
    problems.insert(not_put_back(copy, why));
  }

  edit::EditedSteps& steps_;
  ReplayCapture* capture_;
  std::function<void(int64_t)> at_event_;
  bool reads_prints_ = false;
};

class Direct3dReplayer : public Replayer {
 public:
  Direct3dReplayer(const FrameFile& file, const Rules& rules, std::unique_ptr<ReplayTarget> target,
                   RanOn on, const ReplayOptions& options)
      : file_(file),
        target_(std::move(target)),
        on_(std::move(on)),
        options_(options),
        stored_(file),
        edits_(file, edit::read_rules(rules)),
        steps_(stored_, edits_) {
    options_.overlapping = overlapping_textures(file);
  }

 private:
  std::set<std::string> replay(const ReplayRequest& request) override {
    std::optional<ReplayCapture> capture;
    if (request.spool) capture.emplace(file_, steps_, *request.spool);
    ReplayOptions options = options_;
    options.checkpoints = capture.has_value();
    edit::LoopedSteps looped(steps_, request.runs);
    Watcher watcher(steps_, capture ? &*capture : nullptr,
                    [&, events = file_.count("events")](int64_t event) {
                      request.progress("Replaying", event, events);
                    });
    fp::replay(looped, *target_, watcher, options);
    if (capture) capture->finish(on_);
    return std::move(watcher.problems);
  }

  void read(const ReadingRequest& request, ReadingSink& sink) override {
    take_readings(steps_, request, *target_, options_, sink,
                  std::bind_front(&edit::EditedSteps::take_prints, &steps_));
  }

  FrameTimes time(uint64_t runs, const std::function<TimedRun(uint64_t)>& kind_of_run) override {
    ReplayOptions options = options_;
    options.checkpoints = options.undefined_contents = false;
    edit::LoopedSteps looped(steps_, runs);
    FrameTimer timer(target_->make_stopwatch(options.watchdog),
                     [&] { return kind_of_run(looped.finished_runs()); });
    fp::replay(looped, *target_, timer, options);
    return std::move(timer.times);
  }

  CutSummary cut(const CutRequest& request, bool may_run, Choice (*choose)(const Survey&),
                 const LiveBytes& live, const std::filesystem::path& spool) override {
    std::optional<edit::SingledCommand> singled;
    if (request.command)
      singled.emplace(steps_, std::to_underlying(request.first), *request.command, live);
    StepSource& source = singled ? static_cast<StepSource&>(*singled) : steps_;
    const cutting::SurveyedSteps survey = cutting::survey_for_cut(source, request);
    return write_cut(source, survey, choose(survey), may_run, *target_, options_, spool);
  }

  bool is_edited(uint64_t checkpoint) const override { return steps_.is_edited(checkpoint); }
  EditResults edits() const override { return steps_.results(); }

  const FrameFile& file_;
  std::unique_ptr<ReplayTarget> target_;
  RanOn on_;
  ReplayOptions options_;
  FileSteps stored_;
  edit::Edits edits_;
  edit::EditedSteps steps_;
};

}  // namespace

std::unique_ptr<Replayer> make_replayer(const FrameFile& file, const Rules& rules,
                                        std::unique_ptr<ReplayTarget> target, RanOn on,
                                        const ReplayOptions& options) {
  return std::make_unique<Direct3dReplayer>(file, rules, std::move(target), std::move(on), options);
}

}  // namespace fp
