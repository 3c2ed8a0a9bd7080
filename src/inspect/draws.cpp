#include "inspect/draws.h"

#include <algorithm>

#include "base/error.h"
#include "format/setting_values.h"
#include "inspect/binding_origins.h"
#include "inspect/binding_place.h"
#include "inspect/bound_constants.h"
#include "inspect/draw_records.h"
#include "inspect/given_ids.h"
#include "inspect/markers.h"
#include "inspect/shaders.h"
#include "store/resource_names.h"

namespace fp {
namespace {

constexpr std::string_view kDrawColumns =
    R"(marker, event, call, kind, indirect AS "indirect:bool", pass, pipeline,)"
    R"( p.name AS pipeline_name, indexed_draw AS "indexed_draw:bool", vertices, instances,)"
    " first_vertex, first_index, first_instance, groups_x, groups_y, groups_z, commands, program,"
    " topology";
constexpr std::string_view kDrawTables = "draws d LEFT JOIN pipelines p ON p.id = pipeline";

// An output that was deferred is the draw's if it is the next one of a resource that it can write.
constexpr std::string_view kCheckpoints = R"(
  SELECT c.id AS id, kind, resource, {} AS resource_name, deferred AS "deferred:bool"
  FROM checkpoints c JOIN resources r ON r.id = resource
  WHERE event = ?1 AND pass IS NULL OR pass = ?2
    OR deferred AND kind = 'output' AND event > ?1
      AND resource IN (SELECT resource FROM uses WHERE event = ?1 AND writes
                       UNION SELECT resource FROM possible_uses WHERE event = ?1 AND writes)
      AND event = (SELECT min(event) FROM checkpoints WHERE resource = c.resource AND event >= ?1)
      AND NOT EXISTS (SELECT 1 FROM unchanged u WHERE u.resource = c.resource AND u.event = ?1)
  ORDER BY c.id)";

constexpr std::string_view kBindings = R"(
  SELECT kind, stage, slot, space, slots, b.name AS name, resource, {} AS resource_name,
    writes AS "writes:bool", b.format AS format, start, size, stride, first_mip, b.mips AS mips,
    first_slice, b.slices AS slices, first_plane, planes, detail AS "detail:json", status, view AS "view:json",
    parameter, descriptor_heap, descriptor
  FROM bindings b WHERE event = ?
  ORDER BY instr('as ms vs hs ds gs ps cs', stage),
    instr('target depth_target index_buffer vertex_buffer stream_output constants constant_buffer'
          || ' acceleration_structure read_only read_write counter sampler', kind), space, slot)";

// The row starts with kDrawColumns.
Json draw_row(const Statement& row, const MarkerTree& markers) {
  Json draw = row_json(row);
  draw.erase("marker");
  draw["markers"] = markers.path_names(row.number<MarkerId>(0));
  return draw;
}

[[noreturn]] void not_a_draw(const FrameFile& file, uint64_t event) {
  require_id(file, "events", "event", event);
  Statement row = file.prepare(
      "SELECT call, (SELECT max(event) FROM draw_rows WHERE event < ?1),"
      " (SELECT min(event) FROM draw_rows WHERE event > ?1) FROM events WHERE id = ?1");
  row.with(event).step();
  const std::string nearest =
      row.is_null(1) && row.is_null(2) ? "the capture has none"
      : row.is_null(1) || row.is_null(2)
          ? text("the nearest is {}", std::max(row.integer(1), row.integer(2)))
          : text("the nearest are {} and {}", row.integer(1), row.integer(2));
  bad_input("event {} is {}, not a draw or a dispatch; {}", event, row.string(0), nearest);
}

}  // namespace

void for_each_draw(const FrameFile& file, const DrawQuery& query,
                   const std::function<void(const Json&)>& visit) {
  if (query.pass) require_id(file, "passes", "pass", *query.pass);
  if (query.resource) require_id(file, "resources", "resource", *query.resource);
  const auto shader = query.shader ? std::optional(find_shader(file, *query.shader)) : std::nullopt;
  const std::string wanted = lower_case(query.marker.value_or(""));
  const auto matches = [&](const std::string& name) { return lower_case(name).contains(wanted); };
  const MarkerTree markers(file);
  Statement row = file.prepare(text(
      "SELECT {} FROM {} WHERE (?1 IS NULL OR pass = ?1)"
      " AND (?2 IS NULL OR event IN (SELECT event FROM uses WHERE resource = ?2))"
      " AND (?3 IS NULL OR pipeline IN (SELECT pipeline FROM pipeline_shaders WHERE shader = ?3))"
      " ORDER BY event",
      kDrawColumns, kDrawTables));
  for (row.with(query.pass, query.resource, shader); row.step();) {
    const auto marker = row.number<MarkerId>(0);
    if (query.marker && std::ranges::none_of(markers.path_names(marker), matches)) continue;
    visit(draw_row(row, markers));
  }
}

struct DrawReader::State {
  State(const FrameFile& capture, Redo* redo)
      : file(capture),
        markers(file),
        constants(file, redo),
        records(file),
        draw(file.prepare(text(
            R"(SELECT {}, (SELECT arguments FROM events WHERE id = event) AS "arguments:json",)"
            R"( d.state AS "state:json", p.state AS "pipeline_state:json",)"
            R"( input_layout AS "input_layout:json", root_signature FROM {} WHERE event = ?)",
            kDrawColumns, kDrawTables))),
        shaders(file.prepare("SELECT stage, shader AS hash FROM pipeline_shaders WHERE pipeline = ?"
                             " ORDER BY instr('as ms vs hs ds gs ps cs', stage), shader")),
        bindings(file.prepare(text(kBindings, resource_name_sql("b.resource", "b.event")))),
        checkpoints(file.prepare(text(kCheckpoints, resource_name_sql("c.resource", "c.event")))) {}

  void add_constants(uint64_t event, int64_t pipeline, Json& binding) {
    const ConstantBinding place = constant_binding_of(binding);
    const Constants found = constants.of(event, pipeline, place);
    if (place.resource) binding["size"] = found.size;
    if (found.bytes.provenance) binding["replay"] = provenance_json(found.bytes.provenance);
    binding["values"] = found.layout ? values_json(*found.layout, found.bytes) : Json();
    if (!found.layout) binding["words"] = words_json(found.bytes);
  }

  const FrameFile& file;
  bool has_sets = binds_by_sets(file);
  MarkerTree markers;
  BoundConstants constants;
  DrawRecords records;
  Statement draw, shaders, bindings, checkpoints;
};

void require_draw(const FrameFile& file, uint64_t event) {
  if (!file.prepare("SELECT 1 FROM draw_rows WHERE event = ?").with(event).step())
    not_a_draw(file, event);
}

DrawReader::DrawReader(const FrameFile& file, Redo* redo)
    : state_(std::make_unique<State>(file, redo)) {}
DrawReader::~DrawReader() = default;

Json DrawReader::describe_unbound(uint64_t event) {
  State& state = *state_;
  if (!state.draw.with(event).step()) not_a_draw(state.file, event);
  Json draw = draw_row(state.draw, state.markers);
  if (Json& set = draw["state"]; set.contains("input_layout")) {
    draw["input_layout"] = std::move(set["input_layout"]);
    set.erase("input_layout");
  }
  const int64_t pipeline = draw["pipeline"].is_number() ? draw["pipeline"].get<int64_t>() : 0;
  draw["shaders"] = rows_json(state.shaders.with(pipeline));
  return draw;
}

Json DrawReader::describe(uint64_t event, std::optional<uint64_t> command) try {
  State& state = *state_;
  Json draw = describe_unbound(event);
  const auto id = [&](const char* key) {
    return draw[key].is_null() ? 0 : draw[key].get<int64_t>();
  };
  Json bindings = rows_json(state.bindings.with(event));
  if (command) state.records.take_command(event, *command, draw, bindings);
  for (Json& binding : bindings) {
    if (state.has_sets) add_set(binding);
    if (holds_constants(binding["kind"].get_ref<const std::string&>())) {
      state.add_constants(event, id("pipeline"), binding);
    }
  }
  draw["bindings"] = std::move(bindings);
  draw["checkpoints"] = rows_json(state.checkpoints.with(event, id("pass")));
  state.records.describe(event, id("pipeline"), draw);
  return draw;
} catch (const Json::exception& error) {
  file_is_damaged(state_->file.path().string(), text("draw {}: {}", event, error.what()));
}

Json draw_json(const FrameFile& file, uint64_t event, std::optional<uint64_t> command,
               Redo* redo) try {
  Json draw = DrawReader(file, redo).describe(event, command);
  Origins origins(file, event);
  for (Json& binding : draw["bindings"])
    add_binding_origins(origins, {.event = event, .command = command}, binding);
  Statement signature = file.prepare("SELECT layout FROM root_signatures WHERE id = ?");
  const bool is_known = draw["root_signature"].is_number() &&
                        signature.with(draw["root_signature"].get<int64_t>()).step();
  draw["root_layout"] = is_known ? stored_json(signature.string(0)) : Json();
  return draw;
} catch (const Json::exception& error) {
  file_is_damaged(file.path().string(), text("a binding: {}", error.what()));
}

}  // namespace fp
