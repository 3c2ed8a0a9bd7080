#include "inspect/binding_origins.h"

#include <algorithm>

#include "inspect/held_image.h"
#include "inspect/reading_formats.h"

namespace fp {
namespace {

std::vector<Origin> trace_binding(Origins& origins, Moment moment, const Json& binding) {
  const auto resource = binding["resource"].get<ObjectId>();
  const MemoryPlace& place = origins.place_of(resource);
  const auto range = [&](const char* first_key, const char* count_key, uint64_t whole) {
    const auto number = [&](const char* key, uint64_t absent) {
      return binding[key].is_null() ? absent : binding[key].get<uint64_t>();
    };
    const uint64_t first = std::min(number(first_key, 0), whole);
    return std::pair(first, std::min(number(count_key, whole), whole - first));
  };
  if (place.is_buffer) {
    const auto [start, size] = range("start", "size", place.size);
    return origins.trace(moment, resource, start, size);
  }
  std::vector<Origin> all;
  const auto [first_mip, mips] = range("first_mip", "mips", place.mips);
  const auto [first_plane, planes] = range("first_plane", "planes", place.planes);
  for (uint64_t plane = first_plane; plane < first_plane + planes; ++plane) {
    for (uint64_t mip = first_mip; mip < first_mip + mips; ++mip) {
      const auto [slice, slices] = range("first_slice", "slices", place.slices_at(mip));
      std::ranges::copy(origins.trace(moment, resource, place.first_of(mip, plane) + slice, slices),
                        std::back_inserter(all));
    }
  }
  return all;
}

Json binding_origin(Origins& origins, Moment moment, const Json& binding) {
  const std::vector<Origin> parts = trace_binding(origins, moment, binding);
  if (parts.empty()) return nullptr;
  const ResourceChange* latest = nullptr;
  for (const Origin& part : parts) {
    if (part.missing && (!latest || part.missing->event > latest->event)) latest = part.missing;
  }
  const auto missing =
      latest ? std::optional(missing_write(origins.file(), *latest)) : std::nullopt;
  const bool known = std::ranges::all_of(parts, [](const Origin& part) { return part.copy; });

  const Origin& first = parts.front();
  std::optional<CheckpointInfo> copy;
  if (first.copy) copy = find_copy(origins.file(), *first.copy);
  // A copy of another buffer, which shares the memory or was copied here, counts its bytes
  // otherwise.
  if (copy && copy->is_buffer() &&
      (parts.size() > 1 || first.carried ||
       copy->resource != binding["resource"].get<ObjectId>())) {
    copy.reset();
  }
  const bool is_image = copy && !copy->is_buffer();
  const auto format = is_image && binding["format"].is_string()
                          ? format_through(*copy, binding["format"].get<std::string>())
                          : std::nullopt;
  return {{"source", known ? "live" : "unknown"},
          {"checkpoint", copy && !copy->is_contents ? Json(copy->id) : Json()},
          {"contents", copy && copy->is_contents ? Json(copy->id) : Json()},
          {"z", is_image ? first.from : 0},
          {"format", or_null(format)},
          {"missing", missing_json(missing)},
          {"reason", known ? Json() : Json(unknown_reason(missing))}};
}

}  // namespace

void add_binding_origins(Origins& origins, Moment draw, Json& binding) {
  const bool has_bytes =
      !binding["resource"].is_null() && binding["kind"] != "acceleration_structure";
  Json before = has_bytes ? binding_origin(origins, draw, binding) : Json();
  Json after =
      has_bytes && binding["writes"] == true
          ? binding_origin(origins, {.event = draw.event, .after = true, .command = draw.command},
                           binding)
          : Json();
  binding["before"] = std::move(before);
  binding["after"] = std::move(after);
}

}  // namespace fp
