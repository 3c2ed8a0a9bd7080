#include "d3d12/seal/event_tables.h"

#include <utility>

#include "d3d12/api/calls.h"
#include "d3d12/timeline/marker_text.h"

namespace fp {
namespace {

std::string_view queue_type_name(D3D12_COMMAND_LIST_TYPE type) {
  switch (type) {
    case D3D12_COMMAND_LIST_TYPE_DIRECT: return "direct";
    case D3D12_COMMAND_LIST_TYPE_COMPUTE: return "compute";
    case D3D12_COMMAND_LIST_TYPE_COPY: return "copy";
    default: return "video";
  }
}

template <class OnList, class OnQueue>
std::optional<std::string> marker_name(const api::Call& call) {
  const auto name = [](const auto& marker) {
    return marker_text(marker.Metadata, view_bytes(marker.pData, marker.Size));
  };
  if (const auto* marker = call.as<OnList>()) return name(*marker);
  if (const auto* marker = call.as<OnQueue>()) return name(*marker);
  return std::nullopt;
}

}  // namespace

EventTables::EventTables(FrameWriter& file)
    : insert_name_(file.prepare("INSERT INTO call_names VALUES (?, ?)")),
      insert_arguments_(file.prepare("INSERT INTO argument_sets VALUES (?, ?)")),
      insert_event_(file.prepare("INSERT INTO event_rows VALUES (?, ?, ?, ?, ?)")),
      insert_marker_(file.prepare("INSERT INTO markers VALUES (?, ?, ?, ?, ?)")),
      insert_submission_(file.prepare("INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?)")),
      insert_frame_(file.prepare("INSERT INTO frames VALUES (?, ?, ?)")) {}

std::vector<EventPlace> EventTables::add(const records::Submission& submission,
                                         D3D12_COMMAND_LIST_TYPE type) {
  std::vector<ID3D12CommandList*> lists;
  lists.reserve(submission.lists.size());
  for (const records::List& list : submission.lists) {
    lists.push_back(api::pointer_for<ID3D12CommandList>(list.id));
  }
  ByteWriter execute;
  api::encode(execute,
              api::queue::ExecuteCommandLists{static_cast<UINT>(lists.size()), lists.data()});
  submission_ = ++last_submission_;
  const EventPlace first =
      add_event(submission.queue, "ExecuteCommandLists", api::arguments_json(execute.view()));

  std::vector<EventPlace> places;
  api::Arena arena;
  api::Translator untranslated;
  for (const records::List& list : submission.lists) {
    for (ByteReader in(list.calls); !in.done(); arena.release()) {
      const api::Call call = api::decode(in, arena, untranslated);
      places.push_back(call.as<api::View>() ? EventPlace{last_event_}
                                            : add_call(submission.queue, call));
    }
  }
  insert_submission_.run(submission_, submission.queue, queue_type_name(type), lists.size(),
                         first.event, last_event_);
  submission_.reset();
  return places;
}

void EventTables::add(const records::QueueCall& call) {
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(call.call);
  add_call(call.queue, api::decode(in, arena, untranslated));
}

EventPlace EventTables::add(const records::Present& present) {
  const EventPlace place =
      add_event(present.queue, "Present",
                text(R"({{"BackBuffer":{}}})", std::to_underlying(present.back_buffer)));
  end_frame();
  return place;
}

void EventTables::add(const records::OpenMarkers& open) {
  MarkerStack<OpenMarker>& stack = markers_[open.queue];
  const auto write = std::bind_front(&EventTables::write_marker, this);
  size_t depth = 0;
  for (const records::Marker& marker : open.markers) {
    std::string name = marker_text(marker.metadata, marker.data);
    const MarkerPlace place = marker.on_queue ? MarkerPlace::Queue : MarkerPlace::List;
    const auto* known = depth < stack.entries().size() ? &stack.entries()[depth] : nullptr;
    if (!known || known->ended || known->place != place || known->marker.name != name) {
      stack.keep_first(depth, write);
      begin_marker(open.queue, std::move(name), place);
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

EventPlace EventTables::add_event(ObjectId queue, std::string_view call,
                                  const std::string& arguments) {
  auto name = names_.find(call);
  if (name == names_.end()) {
    name = names_.emplace(call, names_.size() + 1).first;
    insert_name_.run(name->second, call);
  }
  const auto [set, is_new] = argument_sets_.emplace(
      hash_bytes(view_bytes(arguments.data(), arguments.size())), argument_sets_.size() + 1);
  if (is_new) insert_arguments_.run(set->second, std::string_view(arguments));

  const EventPlace place{.event = ++last_event_, .marker = innermost_marker(queue)};
  insert_event_.run(place.event, name->second, set->second, submission_, place.marker);
  return place;
}

EventPlace EventTables::add_call(ObjectId queue, const api::Call& call) {
  const MarkerPlace made_on = call.as<api::queue::BeginEvent>() || call.as<api::queue::EndEvent>()
                                  ? MarkerPlace::Queue
                                  : MarkerPlace::List;
  // A marker encloses its own first and last events. One that is only set has a single event.
  const auto begun = marker_name<api::list::BeginEvent, api::queue::BeginEvent>(call);
  const auto set = marker_name<api::list::SetMarker, api::queue::SetMarker>(call);
  if (begun || set) begin_marker(queue, begun ? *begun : *set, made_on);
  const EventPlace place =
      add_event(queue, api::call_name(call.id), api::arguments_json(call.bytes));
  if (set || call.as<api::list::EndEvent>() || call.as<api::queue::EndEvent>())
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
  insert_marker_.run(marker.id, marker.parent, marker.name, marker.first_event, last_event_);
}

void EventTables::end_frame() {
  insert_frame_.run(frame_++, std::exchange(frame_start_, last_event_ + 1), last_event_);
  ++frames_;
}

}  // namespace fp
