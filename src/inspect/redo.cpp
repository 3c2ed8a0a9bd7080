#include "inspect/redo.h"

namespace fp {

void Provenance::join(const Provenance& other) {
  if (events.last == 0) {
    *this = other;
    return;
  }
  events = {std::min(events.first, other.events.first), std::max(events.last, other.events.last)};
  doubts.insert(other.doubts.begin(), other.doubts.end());
  exact &= other.exact;
  error = std::max(error, other.error);
  if (agrees == false || other.agrees == true) return;
  agrees = other.agrees;
  checkpoint = other.checkpoint;
}

Json provenance_json(const std::optional<Provenance>& provenance) {
  if (!provenance) return nullptr;
  const auto& [on, events, checkpoint, agrees, doubts, exact, error] = *provenance;
  return {{"runtime", on.runtime},
          {"adapter", on.adapter},
          {"driver", on.driver},
          {"first_event", events.first},
          {"last_event", events.last},
          {"checkpoint", or_null(checkpoint)},
          {"agrees", or_null(agrees)},
          {"exact", agrees == true ? Json(exact) : Json()},
          {"error", agrees == true ? Json(error) : Json()},
          {"doubts", doubts}};
}

}  // namespace fp
