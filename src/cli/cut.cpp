// frameproof cut

#include "cli/asking.h"
#include "engine/backends.h"
#include "engine/cut_job.h"
#include "inspect/given_ids.h"
#include "report/output.h"
#include "report/seal_report.h"
#include "report/verify_report.h"

namespace fp {
namespace {

class CutCommand : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--event", "N", event_, "The draw or dispatch to keep");
    declare_command(usage, command_);
    usage.option("--pass", "N", pass_, "The pass to keep");
    usage.flag("--with-dependencies", with_dependencies_,
               "Keep the work that feeds it, instead of that work's results");
    usage.option("-o,--output", "SMALL", output_, "The capture to write").required = true;
    usage.flag("--no-verify", no_verify_, "Never run what is kept, as when it hangs the GPU");
    runtime_.declare(usage);
    usage.json_flag(json_);
    usage.example("cut game.frame --event 120 -o small.frame");
    usage.example("cut game.frame --pass 3 --with-dependencies -o small.frame");
  }

  ExitCode run() override {
    const RuntimeRequest runtime = runtime_.choice();
    if (event_.has_value() == pass_.has_value()) bad_input("give either --event N or --pass N");
    const FrameFile file(file_);
    CutRequest request = event_ ? cut_of_event(file, *event_) : cut_of_pass(file, *pass_);
    request.with_dependencies = with_dependencies_;
    if (command_ && !event_) bad_input("--command goes with --event N");
    if ((request.command = command_)) require_command(file, *event_, *command_);
    check_outputs({file_}, {output_});

    ProgressBar bar;
    Worker worker(backend_of(file), runtime, {.progress = bar.updater()});
    const CutFile cut = worker.run(CutJob{file_.string(), request, output_.string(), !no_verify_});
    const RanOn& replayed_on = worker.replayed_on();
    bar.erase();
    print_sealed(cut.sealed);
    if (!json_) print_summary(cut.summary);
    if (!cut.summary.failure.empty()) {
      runtime_failed("the cut is written, but its calls failed here: {}\n{}", cut.summary.failure,
                     runs_text(captured_on(file), replayed_on));
    }
    std::optional<Verification> result;
    if (!no_verify_) result = worker.run(VerifyJob{output_.string()});
    bar.erase();
    const ExitCode code = result ? result->exit_code(false) : sealed_exit_code({cut.sealed});
    if (json_) {
      print_json(
          {{"file", output_.string()},
           {"exit_code", static_cast<int>(code)},
           {"captured_on", ran_on_json(captured_on(file))},
           {"replayed_on", ran_on_json(replayed_on)},
           {"size", std::filesystem::file_size(output_)},
           {"original_size", std::filesystem::file_size(file_)},
           {"first_event", std::to_underlying(cut.summary.first_event)},
           {"last_event", std::to_underlying(cut.summary.last_event)},
           {"replayed_contents", cut.summary.replayed_contents},
           {"replayed_checkpoints", cut.summary.replayed_checkpoints},
           {"verification", result ? verification_json(output_.string(), *result, code) : Json()}});
    } else if (result) {
      print_checkpoints(*result, false);
      print_verification(output_.string(), *result);
    } else {
      print_line(runs_text(captured_on(file), replayed_on));
      print_line("It was not verified.");
    }
    return code;
  }

  void print_summary(const CutSummary& cut) const {
    const auto first = std::to_underlying(cut.first_event);
    const auto last = std::to_underlying(cut.last_event);
    print_line(text("{} is {} of the cut, which has {} of the capture's {}.",
                    command_ ? text("Command {} of event {}", *command_, *event_)
                    : event_ ? text("Event {}", *event_)
                             : text("Pass {}", *pass_),
                    first == last ? text("event {}", first) : text("events {} to {}", first, last),
                    size_text(std::filesystem::file_size(output_)),
                    size_text(std::filesystem::file_size(file_))));
    if (!cut.replayed_contents.empty()) {
      print_line(text("{} came from a replay: the live run made no copy at that point.",
                      count_text(cut.replayed_contents.size(), "input")));
    }
    if (!cut.replayed_checkpoints.empty()) {
      print_line(text("{} came from a replay, not from the live run, which made no copy there.",
                      count_text(cut.replayed_checkpoints.size(), "checkpoint")));
    }
  }

  std::filesystem::path output_;
  std::optional<uint64_t> event_;
  std::optional<uint64_t> command_;
  std::optional<uint64_t> pass_;
  RuntimeFlags runtime_;
  bool with_dependencies_ = false;
  bool no_verify_ = false;
};

const Registration<CutCommand> cut_registration(
    "cut", "Write one draw, dispatch or pass as a small capture");

}  // namespace
}  // namespace fp
