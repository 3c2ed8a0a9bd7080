// Ends this process with a report, and the exit code of a failed runtime, if the runtime crashes or
// one of its calls does not return.
#pragma once

#include <chrono>
#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "base/error.h"

namespace fp {

// Call it once, in a worker. The report goes into that file.
void guard_process(std::chrono::seconds longest_call, const std::filesystem::path& report);

// While one exists the runtime is in the call of that name, which is a literal.
class InRuntime {
 public:
  explicit InRuntime(const char* call);
  InRuntime(const InRuntime&) = delete;
  ~InRuntime();

 private:
  const char* outer_;
};

// Safe in a signal's handler.
[[noreturn]] void report_crash(std::string_view cause);

// The system's parts.
void catch_crashes();
[[noreturn]] void end_at_once(ExitCode code);

}  // namespace fp
