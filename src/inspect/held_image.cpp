#include "inspect/held_image.h"

#include "base/error.h"
#include "format/block_decode.h"
#include "inspect/reading_formats.h"
#include "inspect/tiled_image.h"
#include "store/resource_names.h"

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

Bytes joined_slices(const FrameFile& file, const std::vector<Origin>& parts) {
  Bytes all;
  for (const Origin& part : parts) {
    const Bytes volume = file.blob(part.copy->blob);
    const uint64_t slice = volume.size() / (part.copy->end - part.copy->start);
    const ByteView slices = ByteView(volume).subspan(part.from * slice, part.count * slice);
    all.insert(all.end(), slices.begin(), slices.end());
  }
  return all;
}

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

Region region_of(Origins& origins, const ImageSlice& image) {
  image_address(origins, image);
  const MemoryPlace& place = origins.place_of(image.resource);
  Region region = place.slice_at(image.resource, image.mip, image.slice, image.plane);
  if (image.all_slices && place.is_volume) region.count = place.slices_at(image.mip) - image.slice;
  return region;
}

CheckpointInfo image_like(Origins& origins, uint64_t event, const ImageSlice& image) {
  const FrameFile& file = origins.file();
  const Region region = region_of(origins, image);
  Statement row =
      file.prepare(text("SELECT {}, format, width, height, samples FROM resources WHERE id = ?1",
                        resource_name_sql("?1", "?2")));
  row.with(image.resource, event).step();
  const PlaneLayout layout = plane_layout(format_or_unknown(row.string(1)), image.plane);
  const auto side = [&](int column, uint32_t subsample) {
    return align_up(std::max<uint64_t>(row.number(column) >> image.mip, 1), subsample) / subsample;
  };
  CheckpointInfo like{.event = EventId{event},
                      .kind = "replay",
                      .resource = image.resource,
                      .resource_name = row.string(0),
                      .resource_format = row.string(1),
                      .format = std::string(format_name(layout.format)),
                      .subresource = region.subresource,
                      .mip = image.mip,
                      .slice = image.slice - region.first,
                      .plane = image.plane,
                      .start = region.first,
                      .width = side(2, layout.subsample_x),
                      .height = side(3, layout.subsample_y),
                      .depth = region.count,
                      .samples = row.number(4)};
  like.size = image_bytes(layout, like.width, like.height) * like.depth * like.samples;
  ViewFormats(file).resolve(like);
  take_format_of_event(file, event, image, like);
  return like;
}

HeldImage held_image(Origins& origins, Moment moment, const ImageSlice& image, Redo* redo) {
  const FrameFile& file = origins.file();
  const Region region = region_of(origins, image);
  const std::vector<Origin> parts =
      origins.trace(moment, image.resource, image_address(origins, image), region.count);
  HeldImage held;
  std::vector<const ResourceChange*> earlier = changes_of_image(origins, image);
  std::erase_if(earlier, [&](const ResourceChange* change) {
    return change->event >= moment.event + (moment.after || moment.command ||
                                            change->phase == ResourceChange::Phase::Before);
  });
  for (const ResourceChange* change : earlier) {
    if (!change->is_copy()) held.writer = change->event;
  }
  const auto lost = std::ranges::find(parts, nullptr, &Origin::copy);
  if (lost == parts.end() && parts.size() == 1) {
    held.copy = find_copy(file, *parts[0].copy);
    held.z = parts[0].from;
    take_format_of_event(file, moment.event, image, *held.copy);
    return held;
  }

  CheckpointInfo made = image_like(origins, moment.event, image);
  std::optional<Bytes> bytes =
      lost == parts.end() ? joined_slices(file, parts) : tiled_image(file, made, earlier);
  if (bytes) {
    made.kind = lost == parts.end() ? "slices" : "tiles";
  } else if (lost->missing) {
    held.missing = missing_write(file, *lost->missing);
  }
  if (held.missing && redo) {
    Redone<PartlyKnown> redone = redo->bytes(moment, region);
    held.why_unknown = std::move(redone.why_unknown);
    if (!redone.value) return held;
    held.missing.reset();
    held.provenance = std::move(redone.provenance);
    bytes = std::move(redone.value->bytes);
  }
  if (!bytes) return held;
  made.bytes = std::make_shared<Bytes>(std::move(*bytes));
  held.copy = std::move(made);
  return held;
}

Json held_image_json(const HeldImage& image) {
  const std::optional<CheckpointInfo>& copy = image.copy;
  const bool is_stored = copy && !copy->bytes;
  return {{"source", source_name(copy.has_value(), image.provenance)},
          {"checkpoint", is_stored && !copy->is_contents ? Json(copy->id) : Json()},
          {"contents", is_stored && copy->is_contents ? Json(copy->id) : Json()},
          {"z", image.z},
          {"format", copy ? Json(copy->format) : Json()},
          {"writer", or_null(image.writer)},
          {"missing", missing_json(image.missing)},
          {"reason", copy ? Json() : Json(image.reason())},
          {"replay", provenance_json(image.provenance)}};
}

}  // namespace fp
