// Where in its work a GPU stopped, and the words for it.
#pragma once

#include <optional>

#include "d3d12/plan/steps.h"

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

struct NamedEvent {
  int64_t id = 0;  // 0 for none.
  std::string call;
};

std::string stall_report(std::string_view cause, const NamedEvent& last_finished,
                         const NamedEvent& first_unfinished, std::string_view detail);

}  // namespace fp
