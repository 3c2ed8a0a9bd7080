// A point in a frame.
#pragma once

#include "format/packing.h"

namespace fp {

// As an event found things, or as it left them.
struct Moment {
  uint64_t event = 0;
  bool after = false;
  std::optional<uint64_t> command;  // Of an indirect call: as that one found or left them.
  FP_FIELDS(event, after, command)
};

// With both of its ends.
struct EventSpan {
  uint64_t first = 0;
  uint64_t last = 0;
  auto operator<=>(const EventSpan&) const = default;
  FP_FIELDS(first, last)
};

}  // namespace fp
