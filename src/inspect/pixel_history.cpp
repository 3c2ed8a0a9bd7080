#include "inspect/pixel_history.h"

#include <cmath>

#include "base/error.h"
#include "inspect/json_rows.h"
#include "inspect/markers.h"
#include "inspect/reading_formats.h"
#include "inspect/texel_image.h"

namespace fp {
namespace {

// What changes_of_image does not check. Returns the resource's name.
// A pass gets the markers around all its draws, so that none of them is blamed for the rest.
void name_event(const FrameFile& file, const MarkerTree& markers, PixelStep& step) {
  Statement row = file.prepare(
      "SELECT call, marker, iif(?2 IS NULL, marker, (SELECT marker FROM passes WHERE id = ?2)) "
      "FROM events WHERE id = ?1");
  if (!row.with(step.copy.event, step.copy.pass).step()) return;
  step.call = row.string(0);
  if (step.writer && !row.with(step.writer->event, std::nullopt).step()) return;
  const auto marker = [&](int column) {
    return row.optional<MarkerId>(column).value_or(MarkerId::None);
  };
  const std::vector<MarkerId> last = markers.path(marker(1));
  const std::vector<MarkerId> first = markers.path(marker(2));
  step.markers = markers.path_names(marker(1));
  step.markers.resize(std::ranges::mismatch(last, first).in1 - last.begin());
}

Json step_json(const PixelStep& step) {
  const CheckpointInfo& copy = step.copy;
  Json json = {{"checkpoint", copy.is_contents || copy.bytes ? Json() : Json(copy.id)},
               {"contents", copy.is_contents ? Json(copy.id) : Json()},
               {"kind", copy.kind},
               {"event", copy.event},
               {"call", step.call},
               {"pass", or_null(copy.pass)},
               {"markers", step.markers},
               {"format", copy.format},
               {"channels", step.channels},
               {"value", value_json(step)},
               {"bytes", hex_text(step.bytes)},
               {"changed", or_null(step.changed)}};
  if (step.writer) json["writer"] = {{"event", step.writer->event}, {"call", step.writer->call}};
  return json;
}

// Takes out of `writes` those whose work the copy shows: the last, with the rest of its pass.
std::optional<MissingWrite> take_own_writes(const FrameFile& file, const ResourceChange& copy,
                                            std::vector<const ResourceChange*>& writes) {
  const auto is_own = [&](const ResourceChange* write) {
    return (write->event == copy.event && copy.phase == ResourceChange::Phase::After) ||
           (copy.pass && write->pass == copy.pass);
  };
  if (std::erase_if(writes, is_own) > 0 || writes.empty() ||
      copy.type == ResourceChange::Type::Contents || (copy.kind != "present" && !copy.deferred)) {
    return std::nullopt;
  }
  // It can stand for one call, but not for the last of a pass's draws.
  if (writes.back()->pass) return std::nullopt;
  MissingWrite writer = missing_write(file, *writes.back());
  std::erase_if(writes, [&](const ResourceChange* write) { return write->event == writer.event; });
  return writer;
}

// A pass is named by its last draw, and so is a run of calls that only may have written.
std::vector<MissingWrite> missing_writes(const FrameFile& file,
                                         const std::vector<const ResourceChange*>& writes) {
  const auto go_together = [](const ResourceChange& a, const ResourceChange& b) {
    return a.event == b.event || (a.pass && a.pass == b.pass) ||
           (a.type == ResourceChange::Type::PossibleWrite && a.type == b.type);
  };
  std::vector<MissingWrite> missing;
  for (size_t i = 0; i < writes.size(); ++i) {
    if (i + 1 < writes.size() && go_together(*writes[i], *writes[i + 1])) continue;
    missing.push_back(missing_write(file, *writes[i]));
  }
  return missing;
}

class PixelFollower {
 public:
  PixelFollower(const FrameFile& file, PixelHistory& history)
      : file_(file), markers_(file), history_(history) {}

  void follow(const std::vector<const ResourceChange*>& changes) {
    std::map<std::pair<bool, uint64_t>, CheckpointInfo> copies;
    for (CheckpointInfo& copy : copies_of_resource(file_, history_.query.resource)) {
      copies.try_emplace({copy.is_contents, std::to_underlying(copy.id)}, std::move(copy));
    }
    std::vector<const ResourceChange*> writes;
    for (const ResourceChange* change : changes) {
      if (!change->is_copy()) {
        writes.push_back(change);
        continue;
      }
      const CheckpointInfo& copy =
          copies.at({change->type == ResourceChange::Type::Contents, change->id});
      if (!holds_pixel(copy, history_.query)) continue;
      add(copy, take_own_writes(file_, *change, writes));
      history_.steps.back().missing = missing_writes(file_, std::exchange(writes, {}));
    }
    history_.missing = missing_writes(file_, writes);
  }

  void add(CheckpointInfo copy, std::optional<MissingWrite> writer = std::nullopt) {
    const PixelQuery& query = history_.query;
    if (query.format) read_as(copy, *query.format);
    if (!history_.format_note) history_.format_note = format_note(copy);
    const PixelStep* const before = history_.steps.empty() ? nullptr : &history_.steps.back();
    if (!before || before->copy.blob != copy.blob) {
      sample_ = checkpoint_bytes(file_, copy, query.sample);
    }
    PixelStep step = read_step(copy, sample_, query);
    if (before) step.changed = differs(*before, step);
    step.writer = std::move(writer);
    name_event(file_, markers_, step);
    history_.steps.push_back(std::move(step));
  }

 private:
  const FrameFile& file_;
  MarkerTree markers_;
  PixelHistory& history_;
  Bytes sample_;
};

}  // namespace

std::string require_pixel(const FrameFile& file, const PixelQuery& query) {
  const uint64_t id = std::to_underlying(query.resource);
  Statement row =
      file.prepare("SELECT name, format, width, height, samples FROM resources WHERE id = ?");
  row.with(id).step();
  const auto require = [&](std::string_view what, uint64_t value, uint64_t count) {
    if (value < count) return;
    bad_input("resource {0} has no {1} {2}: {1} runs from 0 to {3}", id, what, value, count - 1);
  };
  const auto at_mip = [&](int column, uint32_t subsample) {
    const uint64_t size = row.number(column) >> std::min<uint64_t>(query.mip, 63);
    return align_up(std::max<uint64_t>(size, 1), subsample) / subsample;
  };
  const DXGI_FORMAT format = format_or_unknown(row.string(1));
  require("sample", query.sample, row.integer(4));
  const PlaneLayout layout = plane_layout(format, query.plane);
  require("x", query.x, at_mip(2, layout.subsample_x));
  require("y", query.y, at_mip(3, layout.subsample_y));
  return row.string(0);
}

PixelHistory pixel_history(const FrameFile& file, const PixelQuery& query, Redo* redo) {
  const ImageSlice image = query.image();
  Origins origins(file);
  const std::vector<const ResourceChange*> changes = changes_of_image(origins, image);
  PixelHistory history{.query = query, .resource_name = require_pixel(file, query)};
  PixelFollower follower(file, history);
  if (!query.moment) {
    follower.follow(changes);
    return history;
  }
  const HeldImage held = held_image(origins, *query.moment, image, redo);
  history.provenance = held.provenance;
  if (!held.copy) history.why_unknown = held.reason();
  if (held.copy && holds_pixel(*held.copy, query)) follower.add(*held.copy);
  if (held.missing) history.missing.push_back(*held.missing);
  return history;
}

std::string channel_text(double value, bool integer) {
  if (integer) return std::to_string(static_cast<int64_t>(value));
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  return text("{}", static_cast<float>(value));
}

Json pixel_history_json(const PixelHistory& history) {
  const PixelQuery& query = history.query;
  Json steps = Json::array();
  Json missing = Json::array();
  const auto add_missing = [&](const std::vector<MissingWrite>& writes) {
    for (const MissingWrite& write : writes) {
      missing.emplace_back(missing_json(write))["step"] = steps.size();
    }
  };
  for (const PixelStep& step : history.steps) {
    add_missing(step.missing);
    steps.push_back(step_json(step));
  }
  add_missing(history.missing);
  Json whole = {{"resource", query.resource},
                {"resource_name", history.resource_name},
                {"x", query.x},
                {"y", query.y},
                {"mip", query.mip},
                {"slice", query.slice},
                {"plane", query.plane},
                {"sample", query.sample},
                {"history", steps},
                {"missing", missing},
                {"format_note", or_null(history.format_note)}};
  if (!query.moment) return whole;
  whole["source"] = source_name(!steps.empty(), history.provenance);
  whole["replay"] = provenance_json(history.provenance);
  return whole;
}

}  // namespace fp
