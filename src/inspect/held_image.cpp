#include "inspect/held_image.h"

#include "base/error.h"
#include "inspect/reading_formats.h"

namespace fp {
namespace {

uint64_t image_address(Origins& origins, const ImageSlice& image) {
  const uint64_t id = std::to_underlying(image.resource);
  const MemoryPlace& place = origins.place_of(image.resource);
  if (place.is_buffer) {
    bad_input("resource {} is a buffer, which has no pixels; read it with `frameproof buffer`", id);
  }
  const auto require = [&](std::string_view what, uint64_t value, uint64_t count) {
    if (value < count) return;
    bad_input("resource {0} has no {1} {2}: {1} runs from 0 to {3}", id, what, value, count - 1);
  };
  require("mip", image.mip, place.mips);
  require("plane", image.plane, place.planes);
  require("slice", image.slice, place.slices_at(image.mip));
  return place.first_of(image.mip, image.plane) + image.slice;
}

void take_format_of_event(const FrameFile& file, uint64_t event, const ImageSlice& image,
                          CheckpointInfo& copy) {
  Statement row = file.prepare(
      "SELECT DISTINCT format FROM bindings WHERE event = ?1 AND +resource = ?2"
      " AND ?3 - first_mip BETWEEN 0 AND mips - 1 AND ?4 - first_slice BETWEEN 0 AND slices - 1"
      " ORDER BY 1");
  std::vector<std::string> formats;
  for (row.with(event, image.resource, image.mip, image.slice); row.step();) {
    if (auto seen = format_through(copy, row.string(0))) formats.push_back(std::move(*seen));
  }
  if (formats.empty()) return;
  copy.format = formats.front();
  copy.viewed_as = std::move(formats);
}

}  // namespace

CheckpointInfo find_copy(const FrameFile& file, const ResourceChange& copy) {
  return copy.type == ResourceChange::Type::Contents ? find_contents(file, copy.id)
                                                     : find_checkpoint(file, CheckpointId{copy.id});
}

std::vector<const ResourceChange*> changes_of_image(Origins& origins, const ImageSlice& image) {
  const uint64_t address = image_address(origins, image);
  std::vector<const ResourceChange*> changes;
  for (const ResourceChange& change : origins.changes_of(image.resource).all) {
    if (change.start <= address && address < change.end) changes.push_back(&change);
  }
  return changes;
}

HeldImage held_image(Origins& origins, Moment moment, const ImageSlice& image) {
  const FrameFile& file = origins.file();
  const Origin origin =
      origins.trace(moment, image.resource, image_address(origins, image), 1).at(0);
  HeldImage held;
  for (const ResourceChange* change : changes_of_image(origins, image)) {
    if (!change->is_copy() && change->event < moment.event + moment.after) {
      held.writer = change->event;
    }
  }
  if (origin.missing) held.missing = missing_write(file, *origin.missing);
  if (!origin.copy) return held;
  held.copy = find_copy(file, *origin.copy);
  held.z = origin.from;
  take_format_of_event(file, moment.event, image, *held.copy);
  return held;
}

Json held_image_json(const HeldImage& image) {
  const std::optional<CheckpointInfo>& copy = image.copy;
  return {{"source", copy ? "live" : "unknown"},
          {"checkpoint", copy && !copy->is_contents ? Json(copy->id) : Json()},
          {"contents", copy && copy->is_contents ? Json(copy->id) : Json()},
          {"z", image.z},
          {"format", copy ? Json(copy->format) : Json()},
          {"writer", or_null(image.writer)},
          {"missing", missing_json(image.missing)},
          {"reason", copy ? Json() : Json(unknown_reason(image.missing))}};
}

}  // namespace fp
