// frameproof verify
#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/edit_report.h"
#include "cli/progress.h"
#include "cli/replaying_command.h"
#include "cli/rule_flags.h"
#include "cli/verify_report.h"

namespace fp {
namespace {

// Of two files' outcomes, the one that needs attention first.
ExitCode worse(ExitCode a, ExitCode b) {
  constexpr std::array kOrder{ExitCode::Fine, ExitCode::Incomplete, ExitCode::Difference,
                              ExitCode::BadInput, ExitCode::RuntimeFailed};
  return std::ranges::find(kOrder, a) < std::ranges::find(kOrder, b) ? b : a;
}

class Verify : public ReplayingCommand {
  void declare(Usage& usage) override {
    usage.positional("FILE", files_, "The captures");
    usage.flag("--strict", strict_, "Fail on order-dependent differences too");
    usage.flag("--all", all_, "List the identical checkpoints too");
    rules_.declare(usage);
    declare_runtime(usage);
    usage.json_flag(json_);
    usage.example("verify game.frame");
    usage.example("verify game.frame --runtime vkd3d-proton/x64 --json");
    usage.example("verify game.frame --rule \"skip event=120\"");
  }

  void check_input() override {
    rules_.read();
    if (files_.size() == 1) rules_.check(files_[0]);
  }

  ExitCode replay_here() override {
    ExitCode outcome = ExitCode::Fine;
    Json reports = Json::array();
    for (const std::filesystem::path& path : files_) {
      try {
        outcome = worse(outcome, verify_one(path, reports));
      } catch (const Error& error) {
        if (files_.size() == 1) throw;
        print_note(text("{}: {}", path.string(), error.what()));
        outcome = worse(outcome, error.code());
        reports.push_back({{"file", path.string()},
                           {"exit_code", static_cast<int>(error.code())},
                           {"error", error.what()}});
      }
    }
    if (json_) print_json(files_.size() == 1 ? reports[0] : reports);
    return outcome;
  }

  ExitCode verify_one(const std::filesystem::path& path, Json& reports) {
    const std::unique_ptr<EditedFrame> frame = rules_.open(path);
    edit::EditedRecording& recording = frame->recording;
    const Verification result = [&] {
      ProgressBar bar("Verifying");
      return verify(frame->file, recording, open_device(frame->file).get(), replay_options(),
                    std::bind_front(&ProgressBar::update, &bar),
                    {std::bind_front(&edit::EditedRecording::is_edited, &recording),
                     std::bind_front(&edit::EditedRecording::take_prints, &recording)});
    }();
    const ExitCode code = result.exit_code(strict_);
    if (json_) {
      reports.push_back(verification_json(path.string(), result, code));
      if (!frame->edits.all.empty()) add_edits_json(*frame, reports.back());
    } else {
      print_edits(*frame);
      print_verification(path.string(), result, all_);
    }
    return code;
  }

  std::vector<std::filesystem::path> files_;
  RuleFlags rules_;
  bool strict_ = false;
  bool all_ = false;
  bool json_ = false;
};

const Registration<Verify> registration("verify", "Replay captures and compare every checkpoint");

}  // namespace
}  // namespace fp
