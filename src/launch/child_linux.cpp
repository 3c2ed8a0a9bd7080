#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "base/error.h"
#include "launch/child.h"

namespace fp {

ChildResult run_to_files(const std::vector<std::string>& command,
                         const std::filesystem::path& output, const std::filesystem::path& errors,
                         TimeLimit limit) {
  using namespace std::chrono;
  std::vector<char*> words(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) words[i] = const_cast<char*>(command[i].c_str());
  const pid_t child = fork();
  if (child < 0) runtime_failed("a process could not be started: {}", std::strerror(errno));
  if (child == 0) {
    // In a group of its own it gets no Ctrl-C, so it is told when its parent ends.
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open(output.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), STDOUT_FILENO);
    dup2(open(errors.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), STDERR_FILENO);
    execv(words[0], words.data());
    _exit(static_cast<int>(ExitCode::RuntimeFailed));
  }

  ChildResult result;
  const auto start = steady_clock::now();
  int status = 0;
  while (waitpid(child, &status, limit && !result.timed_out ? WNOHANG : 0) == 0) {
    result.timed_out = steady_clock::now() - start >= limit;
    result.timed_out ? void(kill(-child, SIGKILL)) : std::this_thread::sleep_for(5ms);
  }
  result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace fp
