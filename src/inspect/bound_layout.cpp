#include "inspect/bound_layout.h"

#include <algorithm>

namespace fp {
namespace {

// A binding that starts at the offset comes before one that only reaches over it, as a root view
// does over the rest of a ring.
constexpr std::string_view kLayoutBindings = R"(
  SELECT shader, b.kind, slot, space, start, size, min(abs(event - ?2)) AS distance
  FROM bindings b JOIN draw_rows USING (event) LEFT JOIN pipeline_shaders USING (pipeline, stage)
  WHERE resource = ?1 AND start < ?4 AND (size IS NULL OR start + size > ?3)
  GROUP BY 1, 2, 3, 4, 5, 6
  ORDER BY start IS NOT ?5, distance, iif(?5 IS NULL, start, -start), b.kind = 'constant_buffer')";

class ReflectedLayouts {
 public:
  explicit ReflectedLayouts(const FrameFile& file)
      : row_(file.prepare("SELECT reflection FROM shaders WHERE hash = ?")) {}

  ValueLayout of(const std::string& shader, std::string_view kind, uint64_t slot, uint64_t space) {
    const auto [known, is_new] = reflections_.try_emplace(shader);
    if (is_new && row_.with(shader).step() && !row_.is_null(0)) {
      known->second = stored_json(row_.string(0));
    }
    const Json* binding = reflected_binding(known->second, kind, slot, space);
    return binding ? layout_of(*binding) : ValueLayout{};
  }

 private:
  Statement row_;
  std::map<std::string, Json> reflections_;
};

}  // namespace

std::optional<BoundLayout> geometry_layout(const FrameFile& file, const LayoutQuestion& question) {
  Statement row = file.prepare(R"(
    SELECT b.kind, slot, start, size, stride, format,
      coalesce(s.json -> 'input_layout', input_layout) FROM bindings b
    JOIN draw_rows d USING (event) JOIN pipelines p ON p.id = pipeline
    LEFT JOIN draw_states s ON s.id = d.state
    WHERE resource = ?1 AND b.kind IN ('vertex_buffer', 'index_buffer') AND stride > 0
      AND start < ?4 AND start + size > ?3 AND (?5 IS NULL OR (?5 - start) % stride = 0)
    ORDER BY abs(event - ?2), b.kind DESC, start LIMIT 1)");
  const std::optional<uint64_t>& offset = question.offset;
  const uint64_t first = offset.value_or(question.start);
  if (!row.with(question.buffer, question.event, first, offset ? *offset + 1 : question.end, offset)
           .step())
    return std::nullopt;
  BoundLayout bound{.layout = {.size = row.number(4)},
                    .start = row.number(2),
                    .end = row.number(2) + row.number(3)};
  if (bound.start < first) bound.start += align_up(first - bound.start, bound.layout.size);
  if (row.string(0) == "index_buffer") {
    bound.layout.fields.push_back(vertex_field("index", row.string(5), 0));
  } else {
    for (const Json& element : stored_json(row.string(6))) {
      if (element.at("slot") == row.number(1))
        bound.layout.fields.push_back(
            vertex_field(semantic_name(element), element.at("format"), element.at("offset")));
    }
  }
  const bool has_rows =
      !bound.layout.fields.empty() && bound.start < std::min(bound.end, question.end);
  return has_rows ? std::optional(bound) : std::nullopt;
}

std::optional<BoundLayout> bound_layout(const FrameFile& file, const LayoutQuestion& question) {
  const std::optional<uint64_t>& offset = question.offset;
  Statement row = file.prepare(kLayoutBindings);
  row.with(question.buffer, question.event, offset.value_or(question.start),
           offset ? *offset + 1 : question.end, offset);
  ReflectedLayouts layouts(file);
  std::optional<std::pair<uint64_t, int64_t>> nearest;  // Its start and its distance.
  bool is_ring = false;
  while (row.step()) {
    const auto start = row.number(4);
    const bool constants = row.string(1) == "constant_buffer";
    if (offset) {
      // Another draw's names fit only the same bytes, and the memory of constants is used again.
      if (!nearest) nearest.emplace(start, row.integer(6));
      is_ring |= constants;
      if (start != nearest->first || (is_ring && row.integer(6) != nearest->second)) break;
    }
    BoundLayout bound{
        .layout = layouts.of(row.string(0), row.string(1), row.integer(2), row.integer(3)),
        .shader = row.string(0),
        .start = start};
    const uint64_t stride = bound.layout.size;
    if (bound.layout.fields.empty() || stride == 0) continue;
    if (const auto size = row.optional<uint64_t>(5)) bound.end = start + *size;
    if (constants) bound.end = std::min(bound.end, start + stride);
    // A copy can begin in the middle of the binding.
    const uint64_t first = offset.value_or(question.start);
    if (start < first) bound.start += align_up(first - start, stride);
    if (bound.start == offset.value_or(bound.start) &&
        bound.start < std::min(bound.end, question.end)) {
      return bound;
    }
  }
  return std::nullopt;
}

}  // namespace fp
