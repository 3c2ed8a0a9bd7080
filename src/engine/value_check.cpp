#include "engine/value_check.h"

#include <algorithm>

#include "base/text.h"
#include "engine/float_search.h"
#include "format/byte_stream.h"
#include "inspect/checkpoints.h"

namespace fp {
namespace {

int64_t event_of(const CheckpointInfo& copy) { return static_cast<int64_t>(copy.event); }

std::string place_text(const CheckpointInfo& copy, const FloatRows& rows, const NonFinite& found) {
  const FloatLane& lane = *found.first_lane;
  const uint64_t row = found.first_row;
  if (copy.is_buffer()) {
    return text("byte {} ({})", copy.start + rows.start + row * rows.stride + lane.offset,
                lane.name);
  }
  const uint64_t width = std::max<uint64_t>(copy.width, 1);
  std::string place = text("({}, {}), {}", row % width,
                           row / width % std::max<uint64_t>(copy.height, 1), lane.name);
  for (const std::string& word : subresource_words(copy)) place += ", " + word;
  return place;
}

class ValueSearch {
 public:
  ValueSearch(const FrameFile& file, Findings& findings)
      : file_(file),
        findings_(findings),
        buffers_(file),
        views_(file.prepare(
            "SELECT b.kind, format, slot, space, start, shader FROM bindings b"
            " JOIN draw_rows USING (event) JOIN pipeline_shaders USING (pipeline, stage)"
            " WHERE event = ? AND +resource = ? AND start = ? AND b.kind = 'read_write'")),
        reflection_(file.prepare("SELECT reflection FROM shaders WHERE hash = ?")) {}

  // Only the first NaN and the first infinity of each resource are reported.
  bool search_floats(const CheckpointInfo& copy) {
    const FloatRows rows = copy.is_buffer() ? buffer_floats(copy) : floats_of_format(copy.format);
    if (rows.lanes.empty()) return false;
    const auto found = find_non_finite(file_.blob(copy.blob), rows);
    for (size_t sort = 0; sort < found.size(); ++sort) {
      if (found[sort].count > 0 && reported_.emplace(copy.resource, sort).second) {
        report(copy, rows, found[sort], sort);
      }
    }
    return true;
  }

  // A word that hands out what is left, by an atomic whose result the shader uses.
  bool watch_counter(const CheckpointInfo& copy) {
    if (!copy.order_dependent || !copy.is_buffer() || copy.size != sizeof(int32_t)) return false;
    const Bytes bytes = file_.blob(copy.blob);
    const auto after = ByteReader(bytes).get<int32_t>();
    if (after >= 0) return true;
    const BufferBytes old = buffers_.before(event_of(copy), copy.resource, copy.start, copy.size);
    if (!old.holds(0, copy.size)) return true;
    const auto before = ByteReader(old.bytes).get<int32_t>();
    if (before <= 0) return true;
    findings_.add({.kind = FindingKind::CounterUnderflow,
                   .at = {event_of(copy), true},
                   .resource = copy.resource,
                   .checkpoint = copy.id},
                  [&] {
                    return text(
                        "The counter fell from {} to {}, and the shader uses what its atomics "
                        "return. The order of threads may decide which of them got a share.",
                        before, after);
                  });
    return true;
  }

 private:
  // A buffer has no type but that of the view through which it was written.
  FloatRows buffer_floats(const CheckpointInfo& copy) {
    if (!views_.with(copy.event, copy.resource, copy.start).step()) return {};
    if (FloatRows typed = floats_of_format(views_.string(1)); !typed.lanes.empty()) return typed;
    const std::tuple key(views_.string(5), views_.integer(2), views_.integer(3));
    const auto [known, is_new] = layouts_.try_emplace(key);
    const auto& [shader, slot, space] = key;
    if (is_new && reflection_.with(std::string_view(shader)).step() && !reflection_.is_null(0)) {
      const Json reflection = stored_json(reflection_.string(0));
      const Json* binding = reflected_binding(reflection, views_.string(0), slot, space);
      if (binding) known->second = floats_of_layout(layout_of(*binding));
    }
    return known->second;
  }

  void report(const CheckpointInfo& copy, const FloatRows& rows, const NonFinite& found,
              size_t sort) {
    std::optional<CheckpointInfo> earlier;
    for (const CheckpointInfo& each : copies_of_resource(file_, copy.resource)) {
      if (!each.is_contents && each.id == copy.id) break;
      if (each.subresource == copy.subresource && each.start == copy.start &&
          each.size == copy.size) {
        earlier = each;
      }
    }
    const uint64_t before =
        earlier ? find_non_finite(file_.blob(earlier->blob), rows)[sort].count : 0;
    // Infinities have their uses, and a buffer's floats may be packed bits or parts never written.
    const bool nan = sort == 0;
    const bool certain = nan && earlier && before == 0 && !copy.is_buffer();
    findings_.add({.kind = nan ? FindingKind::Nan : FindingKind::Infinity,
                   .certain = certain,
                   .at = {event_of(copy), true},
                   .earlier = {earlier ? event_of(*earlier) : 0},
                   .resource = copy.resource,
                   .checkpoint = copy.id},
                  [&] {
                    return text(
                        "In {}, {} of the values {} {}, the first at {}.{}", copy_name(copy),
                        found.count, found.count == 1 ? "is" : "are", nan ? "NaN" : "infinite",
                        place_text(copy, rows, found),
                        earlier ? text(" In {}, {} were.", copy_name(*earlier), before) : "");
                  });
  }

  const FrameFile& file_;
  Findings& findings_;
  BufferContents buffers_;
  Statement views_, reflection_;
  std::map<std::tuple<std::string, int64_t, int64_t>, FloatRows> layouts_;
  std::set<std::pair<ObjectId, size_t>> reported_;
};

}  // namespace

uint64_t check_values(const FrameFile& file, const CheckFilter& filter,
                      std::span<const int64_t> chosen, Findings& findings) {
  const bool floats = filter.allows(FindingKind::Nan) || filter.allows(FindingKind::Infinity);
  Statement pass = file.prepare("SELECT first_event FROM passes WHERE id = ?");
  ValueSearch search(file, findings);
  uint64_t searched = 0;
  for (const CheckpointInfo& copy : list_checkpoints(file)) {
    if (filter.limits_events()) {
      const bool of_pass = copy.kind == "target" && pass.with(copy.pass).step();
      const auto next =
          std::ranges::lower_bound(chosen, of_pass ? pass.integer(0) : event_of(copy));
      if (next == chosen.end() || *next > event_of(copy)) continue;
      if (of_pass && filter.compute_only) continue;
    }
    const bool as_floats = floats && search.search_floats(copy);
    const bool as_counter =
        filter.allows(FindingKind::CounterUnderflow) && search.watch_counter(copy);
    if (as_floats || as_counter) ++searched;
  }
  return searched;
}

}  // namespace fp
