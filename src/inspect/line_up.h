// Decides which events of two captures stand for each other.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "inspect/markers.h"
#include "model/range_map.h"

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
  size_t likeness = 0;  // Equal for events that are very likely the same one.
  bool is_fence = false;
};

// Among those whose numbers are in the range, in order.
std::vector<LinedEvent> lined_events(const FrameFile& file, Range events);

std::set<std::string> marker_names(const FrameFile& file);

// By the markers around them, and their type of queue. A marker that the other capture lacks counts
// without its digits, since programs put the frame's number in.
using EventGroups = std::map<std::vector<std::string>, std::vector<LinedEvent>>;
EventGroups group_events(const FrameFile& file, std::vector<std::vector<LinedEvent>> parts,
                         const std::set<std::string>& markers_of_other);

// One side is null where only the other capture has the event.
struct EventPair {
  const LinedEvent* a = nullptr;
  const LinedEvent* b = nullptr;
};

// Every event of both, in the order of `a`. Events line up if they are in the same group, and come
// in the same order there.
std::vector<EventPair> line_up(const EventGroups& a, const EventGroups& b);

}  // namespace fp
