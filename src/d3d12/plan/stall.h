// Where in its work a GPU stopped.
#pragma once

#include <optional>

#include "d3d12/plan/steps.h"
#include "model/stall_report.h"

namespace fp {

struct NumberedCall {
  uint32_t number = 0;
  api::CallId id{};
};

// The work on either side of a submission's first `finished` calls.
struct AroundStall {
  std::optional<NumberedCall> last_finished;
  std::optional<NumberedCall> first_unfinished;
};
AroundStall around_stall(const steps::Submission& submission, uint32_t finished);

}  // namespace fp
