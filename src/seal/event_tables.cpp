#include "seal/event_tables.h"

#include <functional>
#include <utility>

#include "base/text.h"

namespace fp {
namespace {

// The same for every call of one name.
std::string_view call_kind(ActionKind kind) {
  using enum ActionKind;
  switch (kind) {
    case Nothing: return "nothing";
    case State: return "state";
    case BeginMarker:
    case EndMarker:
    case SetMarker: return "marker";
    case MapTiles: return "mapping";
    case Present: return "present";
    case Draw:
    case Dispatch: return "shaders";
    case Transfer:
    case ClearOutput: return "transfer";
    case BeginPass:
    case EndPass: return "pass";
    case Predicate: return "predicate";
    case Barrier: return "barrier";
    case Signal:
    case Wait: return "fence";
    case BeginQuery:
    case EndQuery: return "query";
    case Discard:
    case ResolveQueries:
    case Structure:
    case Other: break;
  }
  return "work";
}

}  // namespace

void EventTables::begin_submission(ObjectId queue, const EventCall& call) {
  submission_ = ++last_submission_;
  submission_start_ = add(queue, call).event;
}

void EventTables::end_submission(ObjectId queue, std::string_view queue_type, size_t lists) {
  file_.insert("INTO submissions", std::exchange(submission_, {}), queue, queue_type, lists,
               submission_start_, last_event_);
}

EventPlace EventTables::add_present(ObjectId queue, ObjectId back_buffer) {
  const EventPlace place =
      add(queue, {"Present", text(R"({{"BackBuffer":{}}})", back_buffer), ActionKind::Present});
  end_frame();
  return place;
}

void EventTables::set_open_markers(ObjectId queue,
                                   std::span<const std::pair<std::string, MarkerPlace>> open) {
  MarkerStack<OpenMarker>& stack = markers_[queue];
  const auto write = std::bind_front(&EventTables::write_marker, this);
  size_t depth = 0;
  for (const auto& [name, place] : open) {
    const auto* known = depth < stack.entries().size() ? &stack.entries()[depth] : nullptr;
    if (!known || known->ended || known->place != place || known->marker.name != name) {
      stack.keep_first(depth, write);
      begin_marker(queue, name, place);
    }
    ++depth;
  }
  stack.keep_first(depth, write);
}

void EventTables::finish() {
  for (auto& [queue, stack] : markers_)
    stack.keep_first(0, std::bind_front(&EventTables::write_marker, this));
  if (frame_start_ <= last_event_) end_frame();
}

EventPlace EventTables::add(ObjectId queue, const EventCall& event) {
  const auto& [call, arguments, kind, marker, is_setting] = event;
  const MarkerPlace made_on = submission_ ? MarkerPlace::List : MarkerPlace::Queue;
  // A marker encloses its own first and last events. One that is only set has a single event.
  if (kind == ActionKind::BeginMarker || kind == ActionKind::SetMarker)
    begin_marker(queue, marker, made_on);

  auto name = names_.find(call);
  if (name == names_.end()) {
    name = names_.emplace(call, names_.size() + 1).first;
    file_.insert("INTO call_names", name->second, call, is_setting ? "setting" : call_kind(kind));
  }
  const auto [set, is_new] =
      argument_sets_.number_of(view_bytes(arguments.data(), arguments.size()));
  if (is_new) file_.append("INTO argument_sets", set, std::string_view(arguments));

  const EventPlace place{.event = ++last_event_, .marker = innermost_marker(queue)};
  // Without its objects, an indirect dispatch is of the kind Other.
  if (kind == ActionKind::Dispatch || kind == ActionKind::Other) last_dispatch_ = place.event;
  file_.append("INTO event_rows", place.event, name->second, set, submission_, place.marker);
  if (kind == ActionKind::EndMarker || kind == ActionKind::SetMarker)
    markers_[queue].end(made_on, std::bind_front(&EventTables::write_marker, this));
  return place;
}

void EventTables::begin_marker(ObjectId queue, std::string name, MarkerPlace place) {
  markers_[queue].begin({.id = ++last_marker_,
                         .parent = innermost_marker(queue),
                         .name = std::move(name),
                         .first_event = last_event_ + 1},
                        place);
}

std::optional<int64_t> EventTables::innermost_marker(ObjectId queue) {
  const auto& open = markers_[queue].entries();
  return open.empty() ? std::nullopt : std::optional(open.back().marker.id);
}

void EventTables::write_marker(const OpenMarker& marker) {
  // One from before the capture has no event if the capture was cut short right there.
  if (marker.first_event > last_event_) return;
  file_.insert("INTO markers", marker.id, marker.parent, marker.name, marker.first_event,
               last_event_);
}

void EventTables::end_frame() {
  file_.insert("INTO frames", frame_++, std::exchange(frame_start_, last_event_ + 1), last_event_);
  ++frames_;
}

}  // namespace fp
