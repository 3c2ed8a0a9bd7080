#include <csignal>
#include <utility>

#include "base/error.h"
#include "d3d12/replay/runtime_guard.h"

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

void end_as_failed(std::initializer_list<std::string_view> message) {
  for (const std::string_view part : message) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), part.data(), part.size(), &written, nullptr);
  }
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(ExitCode::RuntimeFailed));
  std::unreachable();
}

}  // namespace fp
