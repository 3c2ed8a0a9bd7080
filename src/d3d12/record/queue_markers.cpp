#include "d3d12/record/queue_markers.h"

#include "d3d12/interpret/marker_text.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

// A program that never ends a marker would else take more memory with each frame.
constexpr size_t kMostOpenMarkers = 256;

void begin_marker(Queue& queue, const Action& action, MarkerPlace place) {
  if (queue.markers.entries().size() >= kMostOpenMarkers) {
    ++queue.markers_left_out[std::to_underlying(place)];
    return;
  }
  const ByteView data = action.marker_data;
  queue.markers.begin({.on_queue = place == MarkerPlace::Queue,
                       .metadata = action.marker_metadata,
                       .data = {data.begin(), data.end()}},
                      place);
}

void end_marker(Queue& queue, MarkerPlace place) {
  if (size_t& left_out = queue.markers_left_out[std::to_underlying(place)]; left_out > 0) {
    --left_out;
    return;
  }
  queue.markers.end(place, [](const steps::Marker&) {});
  if (place == MarkerPlace::Queue) queue.markers_left_out = {};
}

}  // namespace

void follow_marker(ObjectId queue, const Action& action, MarkerPlace place) {
  if (action.kind != ActionKind::BeginMarker && action.kind != ActionKind::EndMarker) return;
  const ObjectPtr alive = registry().find(queue);
  if (!alive) return;
  action.kind == ActionKind::BeginMarker ? begin_marker(*alive->as<Queue>(), action, place)
                                         : end_marker(*alive->as<Queue>(), place);
}

std::vector<steps::Marker> open_markers(const Queue& queue) {
  std::vector<steps::Marker> open;
  for (const auto& entry : queue.markers.entries()) {
    if (!entry.ended) open.push_back(entry.marker);
  }
  return open;
}

std::vector<std::string> open_marker_names(const Queue& queue) {
  std::vector<std::string> names;
  for (const steps::Marker& marker : open_markers(queue))
    names.push_back(marker_text(marker.metadata, marker.data));
  return names;
}

}  // namespace fp::record
