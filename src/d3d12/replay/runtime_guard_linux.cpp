#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "base/error.h"
#include "d3d12/replay/runtime_guard.h"

namespace fp {
namespace {

constexpr std::pair<int, std::string_view> kCrashes[] = {{SIGSEGV, "SIGSEGV"},
                                                         {SIGBUS, "SIGBUS"},
                                                         {SIGILL, "SIGILL"},
                                                         {SIGFPE, "SIGFPE"},
                                                         {SIGABRT, "SIGABRT"}};

void on_crash(int signal) {
  for (const auto& [number, name] : kCrashes) {
    if (number == signal) report_crash(name);
  }
}

}  // namespace

void catch_crashes() {
  // Nothing is left to replay for once the process that waits for this one has gone.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const auto& [number, name] : kCrashes) std::signal(number, on_crash);
}

void end_as_failed(std::initializer_list<std::string_view> message) {
  for (const std::string_view part : message) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  _exit(static_cast<int>(ExitCode::RuntimeFailed));
}

}  // namespace fp
