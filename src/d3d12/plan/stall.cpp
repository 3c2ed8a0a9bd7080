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

}  // namespace fp
