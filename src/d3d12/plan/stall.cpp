#include "d3d12/plan/stall.h"

#include "base/text.h"
#include "d3d12/api/calls.h"

namespace fp {

AroundStall around_stall(const steps::Submission& submission, uint32_t finished) {
  AroundStall around;
  interpret(tapes_of(submission), no_objects(), [&](const Action& action) {
    if (!is_gpu_work(action.kind) || around.first_unfinished) return;
    (action.number < finished ? around.last_finished : around.first_unfinished) = {action.number,
                                                                                   action.call.id};
  });
  return around;
}

std::string stall_report(std::string_view cause, const NamedEvent& last_finished,
                         const NamedEvent& first_unfinished, std::string_view detail) {
  const auto named = [](const NamedEvent& event) {
    return event.id == 0 ? "none" : text("{} {}", event.id, event.call);
  };
  return text("{}\n  last event that finished: {}\n  first event that did not: {}{}{}", cause,
              named(last_finished), named(first_unfinished), detail.empty() ? "" : "\n  ", detail);
}

}  // namespace fp
