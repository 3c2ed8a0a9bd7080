// The words for where a GPU stopped.
#pragma once

#include <chrono>

#include "base/text.h"

namespace fp {

struct StallCause {
  std::string cause;
  std::string detail;  // What the runtime says of it.
};

inline StallCause no_progress_for(std::chrono::seconds waited) {
  return {text("the GPU finished nothing for {} s", waited.count())};
}

struct NamedEvent {
  int64_t id = 0;  // 0 for none.
  std::string call;
};

inline std::string stall_report(std::string_view cause, const NamedEvent& last_finished,
                                const NamedEvent& first_unfinished, std::string_view detail) {
  const auto named = [](const NamedEvent& event) {
    return event.id == 0 ? "none" : text("{} {}", event.id, event.call);
  };
  return text("{}\n  last event that finished: {}\n  first event that did not: {}{}{}", cause,
              named(last_finished), named(first_unfinished), detail.empty() ? "" : "\n  ", detail);
}

}  // namespace fp
