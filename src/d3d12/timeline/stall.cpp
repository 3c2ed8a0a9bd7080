#include "d3d12/timeline/stall.h"

#include "d3d12/api/calls.h"

namespace fp {

bool is_gpu_work(api::CallId call) {
  const api::CommandKind kind = api::command_kind(call);
  return kind != api::CommandKind::State && kind != api::CommandKind::Marker &&
         call != api::CallId::View && call != api::CallId::ListReset &&
         call != api::CallId::ListClose && call != api::CallId::ListExecuteBundle;
}

AroundStall around_stall(const records::Submission& submission, uint32_t finished) {
  AroundStall around;
  api::Arena arena;
  api::Translator untranslated;
  uint32_t number = 0;
  for (const records::List& list : submission.lists) {
    for (ByteReader in(list.calls); !in.done(); arena.release(), ++number) {
      const NumberedCall call{number, api::decode(in, arena, untranslated).id};
      if (!is_gpu_work(call.id)) continue;
      if (number >= finished) return {around.last_finished, call};
      around.last_finished = call;
    }
  }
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
