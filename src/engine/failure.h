// An error as a value, which can be kept in a result or sent to another process.
#pragma once

#include "base/error.h"
#include "format/packing.h"

namespace fp {

// The user stopped a worker. It is no Error, since no command goes on after it.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("the replay was interrupted") {}
};

struct Failure {
  ExitCode code{};
  std::string message;

  FP_FIELDS(code, message)
};

// Words the exception that is being handled, whatever its type.
Failure current_failure();

}  // namespace fp
