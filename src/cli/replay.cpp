// frameproof replay
#include <nlohmann/json.hpp>

#include "cli/edit_report.h"
#include "cli/progress.h"
#include "cli/replay_capture.h"
#include "cli/replaying_command.h"
#include "d3d12/edit/looped_steps.h"

namespace fp {
namespace {

uint64_t count_rows(const FrameFile& file, std::string_view table) {
  Statement count = file.prepare(text("SELECT count(*) FROM {}", table));
  count.step();
  return count.integer(0);
}

class Watcher : public ReplayObserver {
 public:
  Watcher(EditedFrame& frame, ReplayCapture* capture, std::set<std::string>& problems)
      : frame_(frame),
        capture_(capture),
        problems_(problems),
        events_(count_rows(frame.file, "event_rows")) {}

  void reached(const Step& step) override {
    if (!step.events.empty()) bar_.update(step.events.front(), events_);
    reads_prints_ = frame_.source.reads_prints(step);
    if (capture_) capture_->add(step);
  }

  void found(const Copy& copy, ByteView bytes) override {
    if (!frame_.source.take_prints(copy, bytes) && capture_)
      capture_->spool().add_bytes(copy, bytes);
  }

  void unread(const Copy& copy, const std::string& why) override {
    if (reads_prints_) {
      problems_.insert(text("the prints were not read back: {}", why));
    } else if (capture_) {
      capture_->spool().add_failure(copy, why);
    }
  }

  void unwritten(const Copy& copy, const std::string& why) override {
    problems_.insert(text("the {} bytes of resource {} were not put back: {}", kind_name(copy.kind),
                          std::to_underlying(copy.region.resource), why));
  }

  std::optional<Bytes> replacement(const Copy&) override { return std::nullopt; }
  bool wants_more() override { return true; }

 private:
  EditedFrame& frame_;
  ReplayCapture* capture_;
  std::set<std::string>& problems_;
  uint64_t events_;
  ProgressBar bar_{"Replaying"};
  bool reads_prints_ = false;
};

class ReplayCommand : public ReplayingCommand {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    rules_.declare(usage);
    usage.option("-o,--output", "OUT", output_, "Write the result as a capture, with checkpoints");
    usage.option("--loop", "N", runs_, "Run the frame N times, or with 0 until it is stopped");
    declare_runtime(usage);
    usage.json_flag(json_);
    usage.example("replay game.frame --loop 1000");
    usage.example("replay game.frame --rule \"skip ps=3fa9\" -o edited.frame");
    usage.example("replay game.frame --rule \"replace event=120 stage=ps file=probe.hlsl\"");
  }

  void check_input() override {
    if (output_) {
      if (runs_ != 1) bad_input("-o writes one run, so it cannot be used with --loop");
      std::error_code absent;
      if (std::filesystem::equivalent(file_, *output_, absent))
        bad_input("-o names the capture itself, which would be lost; name another file");
      const StagedFile can_be_written(*output_);
    }
    rules_.read();
    rules_.check(file_);
  }

  ExitCode replay_here() override {
    const std::unique_ptr<EditedFrame> frame = rules_.open(file_);
    std::optional<ReplayCapture> capture;
    if (output_) capture.emplace(*frame, *output_);
    ReplayOptions options = replay_options();
    options.checkpoints = capture.has_value();
    edit::LoopedSteps looped(frame->source, runs_);
    std::set<std::string> problems;
    {
      Watcher watcher(*frame, capture ? &*capture : nullptr, problems);
      replay(looped, open_device(frame->file).get(), watcher, options);
    }
    if (capture) {
      capture->spool().write(steps::Meta{"runtime", replayed_on().runtime});
      capture->spool().write(steps::Meta{"adapter", replayed_on().adapter});
      capture->spool().write(steps::Meta{"driver", replayed_on().driver});
    }
    const uint64_t gaps =
        capture ? capture->finish().summary.gaps : count_rows(frame->file, "gaps");
    const ExitCode code = gaps > 0 || !problems.empty() ? ExitCode::Incomplete : ExitCode::Fine;

    if (json_) {
      Json report{{"file", file_.string()},
                  {"exit_code", static_cast<int>(code)},
                  {"captured_on", ran_on_json(captured_on(frame->file))},
                  {"replayed_on", ran_on_json(replayed_on())},
                  {"runs", looped.finished_runs()},
                  {"output", output_ ? Json(output_->string()) : Json()},
                  {"gaps", gaps},
                  {"problems", problems}};
      add_edits_json(*frame, report);
      print_json(report);
      return code;
    }
    print_line("Captured on " + escaped(ran_on_text(captured_on(frame->file))));
    print_line("Replayed on " + escaped(ran_on_text(replayed_on())));
    print_edits(*frame);
    for (const std::string& problem : problems) print_line(escaped(problem));
    if (gaps > 0 && !capture)
      print_line(
          text("The capture has {}; `frameproof info` lists them.", count_text(gaps, "gap")));
    print_line(text("{}: replayed {}", escaped(file_.string()),
                    count_text(looped.finished_runs(), "time")));
    return code;
  }

  std::filesystem::path file_;
  RuleFlags rules_;
  std::optional<std::filesystem::path> output_;
  uint64_t runs_ = 1;
  bool json_ = false;
};

const Registration<ReplayCommand> replay_registration("replay",
                                                      "Run a capture, as it is or with edits");

}  // namespace
}  // namespace fp
