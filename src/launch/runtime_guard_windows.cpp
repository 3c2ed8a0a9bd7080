#include "launch/runtime_guard.h"

#include <windows.h>

#include <csignal>
#include <utility>

namespace fp {
namespace {

LONG WINAPI on_crash(EXCEPTION_POINTERS* crash) {
  report_crash(text("exception {:#x} at {}", crash->ExceptionRecord->ExceptionCode,
                    static_cast<const void*>(crash->ExceptionRecord->ExceptionAddress)));
}

}  // namespace

void catch_crashes() {
  SetUnhandledExceptionFilter(on_crash);
  std::signal(SIGABRT, [](int) { report_crash("SIGABRT"); });
}

void end_at_once(ExitCode code) {
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(code));
  std::unreachable();
}

}  // namespace fp
