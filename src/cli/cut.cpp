// frameproof cut
#include <nlohmann/json.hpp>

#include "cli/cut_file.h"
#include "cli/replaying_command.h"
#include "cli/verify_report.h"
#include "store/staged_file.h"

#include "d3d12/api/com.h"

namespace fp {
namespace {

class CutCommand : public ReplayingCommand {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--event", "N", event_, "The draw or dispatch to keep");
    usage.option("--pass", "N", pass_, "The pass to keep");
    usage.flag("--with-dependencies", with_dependencies_,
               "Keep the work that feeds it, instead of that work's results");
    usage.option("-o,--output", "SMALL", output_, "The capture to write").required = true;
    usage.flag("--no-verify", no_verify_, "Never run what is kept, as when it hangs the GPU");
    declare_runtime(usage);
    usage.json_flag(json_);
    usage.example("cut game.frame --event 120 -o small.frame");
    usage.example("cut game.frame --pass 3 --with-dependencies -o small.frame");
  }

  CutRequest request_for(const FrameFile& file) const {
    if (event_) {
      Statement event = file.prepare(
          "SELECT call, EXISTS (SELECT 1 FROM draws WHERE event = ?1) FROM events WHERE id = ?1");
      if (!event.with(*event_).step())
        bad_input("the capture has no event {}; `frameproof draws` lists what can be cut", *event_);
      if (!event.integer(1)) {
        bad_input(
            "event {} is {}, and only a draw or a dispatch can be cut; `frameproof draws` lists "
            "them",
            *event_, event.string(0));
      }
      return {EventId{*event_}, EventId{*event_}, with_dependencies_};
    }
    Statement pass = file.prepare("SELECT first_event, last_event FROM passes WHERE id = ?");
    if (!pass.with(*pass_).step())
      bad_input("the capture has no pass {}; `frameproof passes` lists them", *pass_);
    return {static_cast<EventId>(pass.integer(0)), static_cast<EventId>(pass.integer(1)),
            with_dependencies_};
  }

  void check_input() override {
    if (event_.has_value() == pass_.has_value()) bad_input("give either --event N or --pass N");
    request_for(FrameFile(file_));
    if (std::error_code ignored; std::filesystem::equivalent(file_, output_, ignored))
      bad_input("{} is the capture itself; name another file for the cut", output_.string());
    const StagedFile can_be_written(output_);
  }

  ExitCode replay_here() override {
    const FrameFile file(file_);
    const Com<ID3D12Device> device = open_device(file);
    const CutFile cut =
        cut_to_file(file, request_for(file), !no_verify_, device.get(), replay_options(), output_);
    if (!json_) print_summary(cut.summary);
    if (!cut.summary.failure.empty())
      runtime_failed("the cut is written, but its calls failed here: {}", cut.summary.failure);

    std::optional<Verification> result;
    if (!no_verify_) {
      const FrameFile small_file(output_);
      FileSteps source(small_file);
      result = verify(small_file, source, device.get(), replay_options(), [](auto, auto) {});
    }
    const ExitCode code = result ? result->exit_code(false) : sealed_exit_code({cut.sealed});
    if (json_) {
      print_json({{"file", output_.string()},
                  {"exit_code", static_cast<int>(code)},
                  {"captured_on", ran_on_json(captured_on(file))},
                  {"replayed_on", ran_on_json(replayed_on())},
                  {"size", std::filesystem::file_size(output_)},
                  {"original_size", std::filesystem::file_size(file_)},
                  {"first_event", std::to_underlying(cut.summary.first_event)},
                  {"last_event", std::to_underlying(cut.summary.last_event)},
                  {"replayed_contents", cut.summary.replayed_contents},
                  {"replayed_checkpoints", cut.summary.replayed_checkpoints},
                  {"verification", result ? verification_json(output_.string(), *result, code,
                                                              captured_on(file), replayed_on())
                                          : Json()}});
    } else if (result) {
      print_checkpoints(*result, false);
      print_verification(output_.string(), *result, captured_on(file), replayed_on());
    } else {
      print_line(runs_text(captured_on(file), replayed_on()));
      print_line("It was not verified.");
    }
    return code;
  }

  void print_summary(const CutSummary& cut) const {
    const auto first = std::to_underlying(cut.first_event);
    const auto last = std::to_underlying(cut.last_event);
    print_line(text("{} is {} of the cut, which has {} of the capture's {}.",
                    event_ ? text("Event {}", *event_) : text("Pass {}", *pass_),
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

  std::filesystem::path file_;
  std::filesystem::path output_;
  std::optional<uint64_t> event_;
  std::optional<uint64_t> pass_;
  bool with_dependencies_ = false;
  bool no_verify_ = false;
  bool json_ = false;
};

const Registration<CutCommand> cut_registration(
    "cut", "Write one draw, dispatch or pass as a small capture");

}  // namespace
}  // namespace fp
