#include "inspect/events.h"

#include <algorithm>
#include <limits>

#include <charconv>
#include "base/error.h"
#include "inspect/given_ids.h"
#include "store/resource_names.h"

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

// A pointer to anything else is printed as what it points to.
bool names_an_object(std::string_view key) {
  constexpr std::array<std::string_view, 9> kEndings{"Resource",  "ResourceBefore", "ResourceAfter",
                                                     "Buffer",    "State",          "StateObject",
                                                     "Signature", "Heap",           "Heaps"};
  return key == "BackBuffer" || key == "pFence" || key == "ppCommandLists" ||
         (key.starts_with('p') &&
          std::ranges::any_of(kEndings, [&](std::string_view end) { return key.ends_with(end); }));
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

ArgumentWords::ArgumentWords(const FrameFile& file)
    : marker_(file.prepare("SELECT name FROM markers WHERE id = ? AND first_event = ?")),
      object_(file.prepare(text(
          "SELECT coalesce({}, (SELECT name FROM names WHERE object = ?1 ORDER BY event DESC), ''),"
          " ?1 IN (SELECT id FROM descriptor_heaps)",
          resource_name_sql("?1", "?2")))),
      run_value_(file.prepare("SELECT object, place FROM run_values WHERE value = ? AND event <= ? "
                              "ORDER BY event DESC")) {}

std::string ArgumentWords::object_text(uint64_t id, EventId event) {
  object_.with(id, event).step();
  return object_.string(0).empty() ? text("{}", id) : text("{} '{}'", id, object_.string(0));
}

std::string ArgumentWords::run_value_text(std::string_view quoted, EventId event) {
  uint64_t value = 0;
  std::from_chars(quoted.begin() + 3, quoted.end(), value, 16);
  if (!run_value_.with(value, event).step() || run_value_.is_null(0))
    return std::string(quoted.substr(1, quoted.size() - 2));
  const std::string object = object_text(run_value_.number(0), event);
  const bool is_heap = object_.integer(1) != 0;
  if (run_value_.is_null(1)) return "view of " + object;
  return is_heap ? text("slot {} of heap {}", run_value_.number(1), object)
                 : text("byte {} of {}", run_value_.number(1), object);
}

std::string ArgumentWords::of(const EventInfo& event) {
  std::string_view json = event.arguments;
  if (json.contains("\"Metadata\":") && marker_.with(event.marker, event.id).step())
    return text("'{}'", marker_.string(0));
  if (json.starts_with('{') && json.ends_with('}')) json = json.substr(1, json.size() - 2);
  std::string result;
  std::string_view key;
  while (!json.empty()) {
    const size_t digits = std::min(json.find_first_not_of("0123456789"), json.size());
    const std::string_view token =
        json.substr(0, json.front() == '"' ? string_length(json) : std::max<size_t>(digits, 1));
    json.remove_prefix(token.size());
    if (token.size() > 1 && json.starts_with(':')) {
      result += key = token.substr(1, token.size() - 2);
    } else if (token.starts_with("\"0x")) {
      result += run_value_text(token, event.id);
    } else if (uint64_t id = 0; digits > 0 && names_an_object(key) &&
                                std::from_chars(token.begin(), token.end(), id).ec == std::errc()) {
      result += object_text(id, event.id);
    } else if (token != " ") {
      result += token == ":" ? "=" : token == "," ? ", " : token;
    }
  }
  return result;
}

}  // namespace fp
