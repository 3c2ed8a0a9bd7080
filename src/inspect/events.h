// Lists a capture's events, one at a time.
#pragma once

#include <vector>

#include "format/ids.h"
#include "inspect/markers.h"

namespace fp {

struct EventInfo {
  EventId id = EventId::None;
  std::string call;
  std::string arguments;  // A JSON object.
  std::optional<uint64_t> submission;
  MarkerId marker = MarkerId::None;
};

struct EventFilter {
  std::optional<uint64_t> from;    // Must be an event's id.
  std::optional<uint64_t> to;      // Included. May lie past the last event.
  std::vector<std::string> calls;  // Part of the call's name, in any letter case. Any may match.
};

class EventReader {
 public:
  EventReader(const FrameFile& file, const EventFilter& filter);

  std::optional<EventInfo> next();

 private:
  Statement rows_;
};

// An event's arguments for people to read: {"Count":3,"Box":{"x":1}} gives Count=3, Box={x=1}.
std::string arguments_text(std::string_view json);

}  // namespace fp
