// Decides which events of two captures stand for each other.
#pragma once

#include <vector>

#include "inspect/markers.h"

namespace fp {

// An event that does something. Those that only bind are compared through the draws after them.
struct LinedEvent {
  uint64_t event = 0;
  std::string call;
  MarkerId marker = MarkerId::None;
  uint64_t submission = 0;
  std::string queue_type;
  bool is_draw = false;
  std::optional<uint64_t> pass;
  std::string likeness;  // Equal for events that are very likely the same one.
  bool is_fence = false;
};

// One side is empty where only the other capture has the event.
struct EventPair {
  std::optional<LinedEvent> a;
  std::optional<LinedEvent> b;
};

// Every event of both, in the order of `a`. Events line up if they have the same markers
// around them, and come in the same order there. A marker that only one capture has is matched
// without its digits, since programs put the frame's number in.
std::vector<EventPair> line_up(const FrameFile& a, const FrameFile& b);

}  // namespace fp
