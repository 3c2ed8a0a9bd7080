// The one exception type, which carries the exit code that it should end a command with.
#pragma once

#include <stdexcept>

#include "base/text.h"

namespace fp {

enum class ExitCode { Fine = 0, Difference = 1, BadInput = 2, Incomplete = 3, RuntimeFailed = 4 };

class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

// The message names the thing, the cause, and what to do next.
template <class... Args>
[[noreturn]] void bad_input(std::format_string<const Args&...> pattern, const Args&... args) {
  throw Error(ExitCode::BadInput, text(pattern, args...));
}

template <class... Args>
[[noreturn]] void runtime_failed(std::format_string<const Args&...> pattern, const Args&... args) {
  throw Error(ExitCode::RuntimeFailed, text(pattern, args...));
}

// The answer cannot be known. The message says why.
template <class... Args>
[[noreturn]] void unknowable(std::format_string<const Args&...> pattern, const Args&... args) {
  throw Error(ExitCode::Incomplete, text(pattern, args...));
}

}  // namespace fp
