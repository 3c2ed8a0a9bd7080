#include "cli/capture_run.h"

#include <fstream>
#include <set>

#include "cli/live_run.h"
#include "cli/seal_and_tell.h"
#include "format/setting_values.h"
#include "inspect/unmatched_filters.h"
#include "launch/installation.h"
#include "launch/listeners.h"
#include "launch/native_program.h"
#include "launch/outcome.h"
#include "launch/process.h"
#include "launch/program.h"
#include "launch/run_settings.h"
#include "launch/spool_folder.h"
#include "launch/twin.h"
#include "launch/vulkan_layer.h"
#include "report/output.h"
#include "report/seal_report.h"
#include "store/frame_writer.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSubfolderLeftOut = "programs in one subfolder will not be captured";

// For the steps whose failure should cost the user neither the run nor its captures.
template <class Step>
void warn_on_failure(std::string_view consequence, const Step& step) {
  try {
    step();
  } catch (const std::exception& error) {
    print_note(text("{}: {}", consequence, error.what()));
  }
}

// The file of settings lies beside the program, and may name its API too.
Program program_of(const RunRequest& request) {
  const std::array given{settings_in_environment(environment()), request.flags};
  const auto api_in = [](const Settings& settings) {
    const auto api = std::ranges::find(settings, "api", &Setting::key);
    return api == settings.end() ? "" : read_api(api->source, api->values[0]);
  };
  const std::string api = api_in(merge_settings(given));
  Program program = find_program(request.words, api);
  const std::string in_file = api_in(settings_in_folder(program.executable.parent_path()));
  return api.empty() && !in_file.empty() ? find_program(request.words, in_file) : program;
}

class Run {
 public:
  explicit Run(const RunRequest& request)
      : program_(program_of(request)),
        given_(gather_settings(request.flags, program_.executable.parent_path(), program_)),
        settings_(resolve_settings(given_)),
        output_(request.output),
        spools_(checked_spool_parent()),
        live_(settings_, program_.executable, output_, spools_.path()) {}

  RunResult go() {
    const Interrupts interrupts;
    const RunOutcome outcome = run_program(interrupts);
    result_.fell_short |= !live_.finish();
    // The interrupts so far were meant for the program.
    interrupted_ = outcome.interrupted;
    seal_new_spools(true, [&, before = interrupts.count()] { return interrupts.count() > before; });
    warn_on_failure("the log was not kept", [&] { keep_log(); });
    result_.program_exit_code = outcome.exit_code;
    if (const std::string unmatched = unmatched_hashes(outcome, settings_); !unmatched.empty()) {
      print_note(unmatched);
    }
    const bool expected = output_ || !waits_for_trigger();
    if (expected && tried_.empty()) {
      result_.why_no_capture = "no capture was made: " + why_no_capture(outcome, settings_);
      if (const std::string log = spools_.log(); !log.empty()) {
        result_.why_no_capture += "\nThe log:\n" + log;
      }
    }
    return std::move(result_);
  }

 private:
  bool waits_for_trigger() const {
    return settings_.frame == 0 && !settings_.whole_run && settings_.snapshots.shaders.empty();
  }

  // Spools go beside the captures, on a disk that has room for those.
  fs::path checked_spool_parent() const {
    std::error_code ignored;
    if (output_) {
      check_writable(*output_);
      if (fs::equivalent(*output_, program_.executable, ignored)) {
        bad_input("{} is the program itself; give -o another name", output_->string());
      }
    }
    if (settings_.folder.empty()) return output_ ? fs::absolute(*output_).parent_path() : ".";
    fs::create_directories(settings_.folder, ignored);
    return settings_.folder;
  }

  RunOutcome run_program(const Interrupts& interrupts) {
    const std::vector<std::string> command = hooked_command(program_);
    std::vector<TemporaryInstallation> installations = install_standins();
    std::optional<ListedRun> listed;
    // A trigger waits for a Present, which vkd3d-proton's Linux library lacks.
    const bool presents = !program_.native || program_.vulkan;
    if (presents) {
      warn_on_failure("`frameproof trigger` will not find this run",
                      [&] { listed.emplace(program_.executable.parent_path(), spools_.path()); });
    }
    if (output_ && waits_for_trigger() && !settings_.breadcrumbs && presents) {
      print_note(text("waiting for a trigger: the capture key ({}) or `frameproof trigger`",
                      settings_.key));
    }

    const auto environment_for = program_.vulkan   ? layer_environment
                                 : program_.native ? native_environment
                                                   : standin_environment;
    Process process(command, environment_for(given_, spools_.path()));
    const int exit_code = wait_for(process, interrupts, [&] {
      live_.follow();
      seal_new_spools(false, [&] { return interrupts.count() > 1; });
    });
    for (TemporaryInstallation& installation : installations) {
      warn_on_failure("the DLLs are still there, until `frameproof uninstall`",
                      [&] { installation.leave(); });
    }
    return {program_.executable.filename().string(),
            exit_code,
            interrupts.count() > 0,
            spools_.progress(),
            spools_.dispatched_shaders(),
            program_.wrapped,
            program_.vulkan};
  }

  std::vector<TemporaryInstallation> install_standins() const {
    if (program_.native || program_.vulkan) return {};
    const fs::path standins = standins_folder();
    std::vector<TemporaryInstallation> installations;
    for (const fs::path& folder : program_.folders) {
      try {
        installations.emplace_back(folder, standins);
      } catch (const UnchangeableFolder& error) {
        if (program_.wrapped && installations.empty()) throw;
        // The hook needs no DLL in any folder.
        if (program_.wrapped) print_note(text("{}: {}", kSubfolderLeftOut, error.what()));
      } catch (const Error& error) {
        if (installations.empty()) throw;
        print_note(text("{}: {}", kSubfolderLeftOut, error.what()));
      }
    }
    return installations;
  }

  fs::path unused_name() const {
    const fs::path pattern = output_.value_or(
        fs::path(settings_.folder) / program_.executable.filename().replace_extension(".frame"));
    for (size_t number = result_.files.size() + 1;; ++number) {
      fs::path name = pattern.parent_path() / text("{}-{}{}", pattern.stem().string(), number,
                                                   pattern.extension().string());
      if (!fs::exists(name)) return name;
    }
  }

  SealedFile seal_one(const fs::path& spool, const std::function<bool()>& should_stop) {
    struct NotWorthIt {
      std::string_view why;
    };
    const std::map<std::string, std::string> meta{
        {"program", program_.executable.string()},
        {"arguments", windows_command_line(program_.arguments)}};
    const auto spare_the_output = [&](const SealSummary& made) {
      std::error_code absent;
      if (fs::file_size(*output_, absent) == 0 || absent || !made.stalls.empty()) return;
      if (made.checkpoints + made.snapshots == 0) throw NotWorthIt{"has no checkpoint"};
      if (made.cut_short && interrupted_) throw NotWorthIt{"was interrupted"};
    };
    try {
      if (output_ && result_.files.empty())
        return seal_and_tell(
            {.spool = spool, .output = *output_, .meta = meta, .before_commit = spare_the_output},
            should_stop);
    } catch (const NotWorthIt& spared) {
      print_note(
          text("{} is left as it was, since the new capture {}", output_->string(), spared.why));
      result_.fell_short = true;
    }
    return seal_and_tell({spool, unused_name(), meta}, should_stop);
  }

  void check_filters(const SealedFile& sealed) {
    if (!settings_.snapshots.shaders.empty()) return;
    for (const std::string& note : unmatched_filters(FrameFile(sealed.path), settings_.filter)) {
      print_note(note);
      result_.fell_short = true;
    }
  }

  void seal_new_spools(bool unfinished_too, const std::function<bool()>& should_stop) {
    for (const fs::path& spool : spools_in(spools_.path(), unfinished_too)) {
      if (!tried_.insert(spool).second) continue;
      try {
        result_.files.push_back(seal_one(spool, should_stop));
      } catch (const std::exception& error) {
        result_.fell_short = true;
        print_note(
            text("a capture could not be sealed: {}\nIts spool is kept. To try again: "
                 "frameproof seal {}",
                 error.what(), shell_word(spool.string())));
        continue;
      }
      warn_on_failure("a sealed spool was not removed", [&] { fs::remove(spool); });
      warn_on_failure("the filters were not checked", [&] { check_filters(result_.files.back()); });
    }
  }

  // Steam shows no output, so the last run's log outlives its spool folder.
  void keep_log() const {
    if (!fs::exists(spools_.path() / kLogFile)) return;
    fs::create_directories(state_folder());
    std::ofstream(state_folder() / kLogFile, std::ios::binary)
        << std::ifstream(spools_.path() / kLogFile, std::ios::binary).rdbuf();
  }

  const Program program_;
  const Settings given_;
  const CaptureSettings settings_;
  const std::optional<fs::path> output_;
  const SpoolFolder spools_;
  LiveRun live_;
  std::set<fs::path> tried_;
  bool interrupted_ = false;
  RunResult result_;
};

}  // namespace

RunResult run_with_standins(const RunRequest& request) { return Run(request).go(); }

}  // namespace fp
