// frameproof verify
#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/progress.h"
#include "cli/verify_report.h"
#include "d3d12/replay/runtime.h"
#include "launch/twin.h"

namespace fp {
namespace {

#ifdef _WIN32
constexpr bool kHasRuntime = true;
#else
constexpr bool kHasRuntime = false;
#endif

// Of two files' outcomes, the one that needs attention first.
ExitCode worse(ExitCode a, ExitCode b) {
  constexpr std::array kOrder{ExitCode::Fine, ExitCode::Incomplete, ExitCode::Difference,
                              ExitCode::BadInput, ExitCode::RuntimeFailed};
  return std::ranges::find(kOrder, a) < std::ranges::find(kOrder, b) ? b : a;
}

class Verify : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", files_, "The captures");
    usage.flag("--strict", strict_, "Fail on order-dependent differences too");
    usage.flag("--all", all_, "List the identical checkpoints too");
    usage.option("--runtime", "PATH", runtime_, "A folder with the Direct3D 12 DLLs to replay on");
    usage.json_flag(json_);
    usage.example("verify game.frame");
    usage.example("verify game.frame --runtime vkd3d-proton/x64 --json");
  }

  ExitCode run() override {
    if (!runtime_.empty() && !std::filesystem::exists(runtime_ / "d3d12.dll")) {
      bad_input("--runtime needs a folder that holds d3d12.dll, and {} does not",
                runtime_.string());
    }
    if constexpr (kHasRuntime) {
      return verify_all([&] { return open_runtime(runtime_); });
    } else {
      return run_under_wine();
    }
  }

  ExitCode verify_all(auto open_device) {
    ExitCode outcome = ExitCode::Fine;
    Json reports = Json::array();
    for (const std::filesystem::path& path : files_) {
      try {
        const FrameFile file(path);
        const Verification result = [&] {
          ProgressBar bar("Verifying");
          return verify(file, open_device().get(), std::bind_front(&ProgressBar::update, &bar));
        }();
        const ExitCode code = result.exit_code(strict_);
        outcome = worse(outcome, code);
        json_ ? reports.push_back(verification_json(path.string(), result, code))
              : print_verification(path.string(), result, all_);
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

  ExitCode run_under_wine() const {
    if (files_.size() == 1)
      const FrameFile opens(files_[0]);  // A bad file needs no Wine to be told.
    std::vector<std::string> words{"verify"};
    if (strict_) words.emplace_back("--strict");
    if (all_) words.emplace_back("--all");
    if (json_) words.emplace_back("--json");
    if (!runtime_.empty()) words.insert(words.end(), {"--runtime", windows_path(runtime_)});
    // Wine reads Linux paths too, and the report then names each file as it was typed.
    for (const auto& file : files_)
      words.push_back((file.string().starts_with('-') ? "." / file : file).string());
    const int code = run_windows_twin(words);
    if (code < 0 || code > static_cast<int>(ExitCode::RuntimeFailed)) {
      runtime_failed("the replay's process ended with code {}", code);
    }
    return static_cast<ExitCode>(code);
  }

  std::vector<std::filesystem::path> files_;
  std::filesystem::path runtime_;
  bool strict_ = false;
  bool all_ = false;
  bool json_ = false;
};

const Registration<Verify> registration("verify", "Replay captures and compare every checkpoint");

}  // namespace
}  // namespace fp
