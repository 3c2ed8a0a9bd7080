// Where in a submission's calls a GPU stopped.
#pragma once

#include "vulkan/interpret/interpreter.h"

namespace fp::vk {

// The work on either side of its first `finished` calls.
struct AroundStall {
  AroundStall(ByteView calls, uint32_t finished) {
    interpret(calls, no_objects(), [&](const Action& action) {
      if (!is_gpu_work(action.kind) || first_unfinished) return;
      (action.number < finished ? last_finished : first_unfinished) = {action.number,
                                                                       action.call.id};
    });
  }

  struct Call {
    uint32_t number = 0;
    CallId id{};
  };
  std::optional<Call> last_finished, first_unfinished;
};

}  // namespace fp::vk
