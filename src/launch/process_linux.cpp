#include "launch/process.h"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/error.h"
#include "format/setting_values.h"
#include "launch/spawn_linux.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

constexpr std::array kCaughtSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
std::array<struct sigaction, kCaughtSignals.size()> earlier_actions;
std::atomic<int> interrupt_count;

// A closed pipe only fails the write. Ignoring SIGPIPE would do that too, but be inherited.
void count_interrupt(int signal) {
  if (signal != SIGPIPE) ++interrupt_count;
}

pid_t spawn(const std::vector<std::string>& command, const Environment& added) {
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command.front().c_str(), nullptr, nullptr, pointers_to(command).data(),
                   pointers_to(environment_entries(added)).data());
  if (error != 0) bad_input("{} could not be started: {}", command.front(), std::strerror(error));
  return child;
}

std::string read_until(const fs::path& path, char end) {
  std::string content;
  std::ifstream file(path);
  std::getline(file, content, end);
  return content;
}

bool is_our_child(const fs::path& process) {
  // The name in brackets may hold anything. The state and the parent follow it.
  const std::string status = read_until(process / "stat", '\0');
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  char state = 0;
  pid_t parent = 0;
  return fields >> state >> parent && parent == getpid();
}

bool is_users_windows_program(const fs::path& process) {
  std::error_code ignored;
  const std::string loader = fs::read_symlink(process / "exe", ignored).filename();
  return loader.starts_with("wine") && !loader.starts_with("wineserver") &&
         !lower_case(read_until(process / "cmdline", '\0')).starts_with("c:\\windows\\");
}

// Wine detaches each process that it starts, which makes that a child of the nearest subreaper.
std::vector<pid_t> adopted_programs() {
  std::vector<pid_t> programs;
  for (const fs::path& process : fs::directory_iterator("/proc")) {
    const auto id = static_cast<pid_t>(std::strtol(process.filename().c_str(), nullptr, 10));
    if (id > 0 && is_our_child(process) && is_users_windows_program(process))
      programs.push_back(id);
  }
  return programs;
}

}  // namespace

void Interrupts::catch_them() {
  interrupt_count = 0;
  struct sigaction action{};
  action.sa_handler = count_interrupt;
  action.sa_flags = SA_RESTART;
  for (size_t i = 0; i < kCaughtSignals.size(); ++i) {
    sigaction(kCaughtSignals[i], &action, &earlier_actions[i]);
    // As under nohup.
    if (earlier_actions[i].sa_handler == SIG_IGN && kCaughtSignals[i] == SIGHUP) {
      sigaction(SIGHUP, &earlier_actions[i], nullptr);
    }
  }
}

void Interrupts::let_them_pass() {
  for (size_t i = 0; i < kCaughtSignals.size(); ++i) {
    sigaction(kCaughtSignals[i], &earlier_actions[i], nullptr);
  }
}

int Interrupts::count() const { return interrupt_count; }

struct Process::State {
  pid_t first = 0;
  std::optional<int> exit_code;
  std::vector<pid_t> followed;

  void send(int signal) const {
    if (!exit_code) ::kill(first, signal);
    for (const pid_t program : adopted_programs()) {
      if (program != first) ::kill(program, signal);
    }
  }
};

Process::Process(const std::vector<std::string>& command, const Environment& added)
    : state_(std::make_unique<State>()) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  state_->first = spawn(command, added);
}

Process::~Process() = default;

bool Process::running() {
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended != state_->first || state_->exit_code) continue;
    state_->exit_code = exit_code_in(status);
  }
  if (!state_->exit_code) return true;
  // A process that Wine has only just started does not show its own name yet, so look again.
  std::erase_if(state_->followed,
                [](pid_t id) { return !is_users_windows_program(text("/proc/{}", id)); });
  if (state_->followed.empty()) state_->followed = adopted_programs();
  return !state_->followed.empty();
}

void Process::ask_to_end() { state_->send(SIGINT); }

void Process::kill() { state_->send(SIGKILL); }

int Process::exit_code() const { return state_->exit_code.value_or(0); }

}  // namespace fp
