#include "inspect/events.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "inspect/given_ids.h"

namespace fp {
namespace {

Statement select_events(const FrameFile& file, const EventFilter& filter) {
  if (filter.from) require_id(file, "events", "event", *filter.from);
  const uint64_t from = filter.from.value_or(0);
  constexpr uint64_t kLargestId = std::numeric_limits<int64_t>::max();
  const uint64_t to = std::min(filter.to.value_or(kLargestId), kLargestId);
  if (to < from) bad_input("the range of events ends at {}, before it starts at {}", to, from);

  std::string call_ids;
  Statement named = file.prepare("SELECT id FROM call_names WHERE instr(lower(name), lower(?))");
  for (const std::string& part : filter.calls) {
    for (named.with(part); named.step();) {
      call_ids += text("{}{}", call_ids.empty() ? "" : ",", named.integer(0));
    }
  }

  Statement rows =
      file.prepare(text("SELECT e.id, c.name, a.json, e.submission, e.marker FROM event_rows e "
                        "LEFT JOIN call_names c ON c.id = e.call "
                        "LEFT JOIN argument_sets a ON a.id = e.arguments "
                        "WHERE e.id BETWEEN ? AND ? AND (? OR e.call IN ({})) ORDER BY e.id",
                        call_ids));
  rows.with(from, to, filter.calls.empty());
  return rows;
}

// The length of the JSON string that `json` starts with, quotes included.
size_t string_length(std::string_view json) {
  size_t end = 1;
  while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2 : 1;
  return std::min(end + 1, json.size());
}

}  // namespace

EventReader::EventReader(const FrameFile& file, const EventFilter& filter)
    : rows_(select_events(file, filter)) {}

std::optional<EventInfo> EventReader::next() {
  if (!rows_.step()) return std::nullopt;
  return EventInfo{rows_.number<EventId>(0), rows_.string(1), rows_.string(2),
                   rows_.optional<uint64_t>(3), rows_.number<MarkerId>(4)};
}

std::string arguments_text(std::string_view json) {
  if (json.starts_with('{') && json.ends_with('}')) json = json.substr(1, json.size() - 2);
  std::string result;
  while (!json.empty()) {
    const std::string_view token = json.substr(0, json.front() == '"' ? string_length(json) : 1);
    json.remove_prefix(token.size());
    if (token.size() > 1 && json.starts_with(':')) {
      result += token.substr(1, token.size() - 2);
    } else if (token == ":") {
      result += '=';
    } else if (token == ",") {
      result += ", ";
    } else if (token != " ") {
      result += token;
    }
  }
  return result;
}

}  // namespace fp
