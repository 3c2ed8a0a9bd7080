
#include "launch/runtime_guard.h"

#include <unistd.h>

#include <csignal>
#include <utility>

#include "base/error.h"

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
  for (const auto& [number, name] : kCrashes) std::signal(number, on_crash);
}

void end_at_once(ExitCode code) { _exit(static_cast<int>(code)); }

}  // namespace fp
