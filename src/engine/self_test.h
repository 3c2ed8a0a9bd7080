// Captures and verifies the programs that come with the tool, to show whether it works on a machine
// that its authors have never seen.
#pragma once

#include <functional>

#include "engine/worker.h"

namespace fp {

struct SelfTestCase {
  enum class Outcome : uint8_t { Passed, Skipped, Failed };

  std::string name;
  Outcome outcome = Outcome::Failed;
  std::string detail;  // What was compared, why it was skipped, or what went wrong.
  std::string log;     // Of a failure: all that the capture printed.
};

// `each` is called as each case ends. Throws an Error if the programs are not installed.
void run_self_test(const std::string& runtime,
                   const std::function<void(const SelfTestCase&)>& each);

}  // namespace fp
