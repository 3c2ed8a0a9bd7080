// frameproof trigger: asks running programs for a capture.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include "cli/command.h"
#include "format/standin_files.h"
#include "launch/installation.h"
#include "launch/listeners.h"
#include "report/output.h"

namespace fp {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto kTimeToAnswer = 5s;

// Runs come first: a program that one started does not listen to its folder's installation.
std::vector<Listener> choose_listeners(const std::optional<fs::path>& folder) {
  std::vector<Listener> chosen = listeners();
  if (folder) {
    std::erase_if(chosen, [&](const Listener& listener) {
      std::error_code ignored;
      return !listener.running || !fs::equivalent(listener.program_folder, *folder, ignored);
    });
    if (chosen.empty() && is_installed(*folder)) chosen.push_back({.program_folder = *folder});
  }
  if (std::ranges::any_of(chosen, &Listener::running)) {
    std::erase_if(chosen, [](const Listener& listener) { return !listener.running; });
  }
  for (Listener& listener : chosen) {
    if (!listener.running) {
      listener.spool_folder = spool_folder_of_installation(listener.program_folder);
    }
  }
  return chosen;
}

void require_one_running(const std::vector<Listener>& chosen, bool has_folder) {
  if (std::ranges::count(chosen, true, &Listener::running) < 2) return;
  std::string folders;
  for (const Listener& listener : chosen) folders += "\n  " + listener.program_folder.string();
  bad_input("{} programs are waiting, so none was asked; {}add --all:{}", chosen.size(),
            has_folder ? "" : "name the folder of one, or ", folders);
}

// An installation's program may not be running, and must not find the request at its next start.
void keep_those_that_answer(std::vector<Listener>& asked) {
  const auto answered = [](const Listener& listener) {
    return listener.running || !fs::exists(listener.spool_folder / kTriggerFile);
  };
  const auto deadline = std::chrono::steady_clock::now() + kTimeToAnswer;
  while (!std::ranges::all_of(asked, answered) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(20ms);
  }
  std::erase_if(asked, [](const Listener& listener) {
    return !listener.running && fs::remove(listener.spool_folder / kTriggerFile);
  });
}

class Trigger : public Command {
  void declare(Usage& usage) override {
    usage.positional("DIR", folder_, "Ask only the program in this folder").required = false;
    usage.flag("--all", all_, "Ask every program that waits, where there are several");
    usage.json_flag(json_);
    usage.example("trigger");
  }

  ExitCode run() override {
    std::vector<Listener> asked = choose_listeners(folder_);
    if (!all_) require_one_running(asked, folder_.has_value());
    std::erase_if(asked, [](const Listener& listener) {
      return !std::ofstream(listener.spool_folder / kTriggerFile);
    });
    keep_those_that_answer(asked);
    if (asked.empty()) {
      bad_input(
          "no program{} is waiting for a trigger; start one with `frameproof run`, or after "
          "`frameproof install`",
          folder_ ? " in " + folder_->string() : "");
    }
    Json folders = Json::array();
    for (const Listener& listener : asked) {
      folders.push_back(listener.program_folder.string());
      print_note(
          text("asked the program in {} for a capture{}", listener.program_folder.string(),
               listener.running ? "" : "; its spool goes to " + listener.spool_folder.string()));
    }
    if (json_) print_json({{"triggered", folders}});
    return ExitCode::Fine;
  }

  std::optional<fs::path> folder_;
  bool all_ = false;
};

const Registration<Trigger> trigger_registration("trigger", "Ask a running program for a capture");

}  // namespace
}  // namespace fp
