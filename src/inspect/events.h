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

// Words the arguments of events for people: {"Count":3,"Box":{"x":1}} gives Count=3, Box={x=1}.
// Objects get their names, an address its buffer and offset, a handle its slot or its resource, and
// a marker its text.
class ArgumentWords {
 public:
  explicit ArgumentWords(const FrameFile& file);
  std::string of(const EventInfo& event);

 private:
  std::string object_text(uint64_t id, EventId event);
  std::string run_value_text(std::string_view quoted, EventId event);

  Statement marker_, object_, run_value_;
};

}  // namespace fp
