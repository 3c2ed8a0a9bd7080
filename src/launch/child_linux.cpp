#include "launch/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/error.h"
#include "launch/process.h"
#include "launch/spawn_linux.h"

namespace fp {

struct Child::State {
  pid_t id = 0;
  bool has_group = false;
  std::optional<int> exit_code;
};

Child::Child(const std::vector<std::string>& command, const Environment& added,
             const std::optional<std::filesystem::path>& log)
    : state_(std::make_unique<State>(0, log.has_value())) {
  const std::vector<std::string> entries = environment_entries(added);
  const std::vector<char*> words = pointers_to(command);
  const std::vector<char*> variables = pointers_to(entries);
  state_->id = fork();
  if (state_->id < 0) runtime_failed("a process could not be started: {}", std::strerror(errno));
  if (state_->id > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (log) {
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(log->c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), STDERR_FILENO);
  }
  dup2(STDERR_FILENO, STDOUT_FILENO);
  execvpe(words[0], words.data(), variables.data());
  _exit(static_cast<int>(ExitCode::RuntimeFailed));
}

Child::~Child() {
  if (exit_code()) return;
  // WINE may name a script, whose children share its group.
  if (state_->has_group) kill(-state_->id, SIGKILL);
  kill(state_->id, SIGKILL);
  waitpid(state_->id, nullptr, 0);
}

std::optional<int> Child::exit_code() {
  if (int status = 0; !state_->exit_code && waitpid(state_->id, &status, WNOHANG) != 0)
    state_->exit_code = exit_code_in(status);
  return state_->exit_code;
}

}  // namespace fp
