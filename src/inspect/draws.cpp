#include "inspect/draws.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.h"
#include "format/byte_stream.h"
#include "format/setting_values.h"
#include "inspect/binding_origins.h"
#include "inspect/draw_records.h"
#include "inspect/given_ids.h"
#include "inspect/markers.h"
#include "inspect/shaders.h"
#include "inspect/typed_values.h"
#include "store/resource_names.h"

namespace fp {
namespace {

constexpr uint64_t kLargestConstantBuffer = 65536;
// Where not even the shader gives a size: constant buffers are aligned to this, so that much is its
// own.
constexpr uint64_t kConstantAlignment = 256;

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

BufferBytes bytes_of_words(const Json& words) {
  BufferBytes result;
  for (const Json& word : words) {
    const uint32_t value = word.is_null() ? 0 : word.get<uint32_t>();
    const ByteView bytes = view_bytes(&value, kWord);
    result.bytes.insert(result.bytes.end(), bytes.begin(), bytes.end());
    result.known.insert(result.known.end(), kWord, !word.is_null());
  }
  return result;
}

Json words_of_bytes(const BufferBytes& bytes) {
  Json words = Json::array();
  for (ByteReader in(bytes.bytes); in.rest().size() >= kWord;) {
    const bool known = bytes.holds(words.size() * kWord, kWord);
    const auto word = in.get<uint32_t>();
    words.push_back(known ? Json(word) : Json());
  }
  return words;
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
        buffers(file, redo),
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

  // Null if the shader's reflection does not have it.
  const ValueLayout* layout_for(const std::string& shader, uint64_t slot, uint64_t space) {
    const auto [known, is_new] = layouts.try_emplace({shader, slot, space});
    if (is_new) {
      Statement row = file.prepare("SELECT reflection FROM shaders WHERE hash = ?");
      const Json reflection =
          row.with(shader).step() && !row.is_null(0) ? stored_json(row.string(0)) : Json();
      const Json* binding = reflected_binding(reflection, "constant_buffer", slot, space);
      if (binding) known->second = layout_of(*binding);
    }
    return known->second.fields.empty() ? nullptr : &known->second;
  }

  void add_constants(uint64_t event, const Json& stages, Json& binding) {
    const ValueLayout* layout = nullptr;
    for (const Json& shader : stages) {
      // A state object may have several libraries.
      if (layout || shader["stage"] != binding["stage"] || binding["slots"] != 1) continue;
      layout = layout_for(shader["hash"], binding["slot"], binding["space"]);
    }
    BufferBytes bytes;
    if (binding["kind"] == "constants") {
      bytes = bytes_of_words(binding["detail"]);
    } else if (!binding["resource"].is_null()) {
      // A command gives a root view no size.
      if (binding["size"].is_null())
        binding["size"] = layout ? layout->size : kLargestConstantBuffer;
      const bool unsized = !layout && binding["detail"].contains("unsized");
      bytes = buffers.before(event, binding["resource"].get<ObjectId>(), binding["start"],
                             std::min(binding["size"].get<uint64_t>(),
                                      unsized ? kConstantAlignment : kLargestConstantBuffer));
    }
    if (bytes.provenance) binding["replay"] = provenance_json(bytes.provenance);
    binding["values"] = layout ? values_json(*layout, bytes) : Json();
    if (!layout) binding["words"] = words_of_bytes(bytes);
  }

  const FrameFile& file;
  MarkerTree markers;
  BufferContents buffers;
  DrawRecords records;
  Statement draw, shaders, bindings, checkpoints;
  std::map<std::tuple<std::string, uint64_t, uint64_t>, ValueLayout> layouts;
};

void require_draw(const FrameFile& file, uint64_t event) {
  if (!file.prepare("SELECT 1 FROM draw_rows WHERE event = ?").with(event).step())
    not_a_draw(file, event);
}

DrawReader::DrawReader(const FrameFile& file, Redo* redo)
    : state_(std::make_unique<State>(file, redo)) {}
DrawReader::~DrawReader() = default;

Json DrawReader::describe(uint64_t event, std::optional<uint64_t> command) try {
  State& state = *state_;
  if (!state.draw.with(event).step()) not_a_draw(state.file, event);
  Json draw = draw_row(state.draw, state.markers);
  const auto id = [&](const char* key) {
    return draw[key].is_null() ? 0 : draw[key].get<int64_t>();
  };
  Json shaders = rows_json(state.shaders.with(id("pipeline")));
  Json bindings = rows_json(state.bindings.with(event));
  if (command) state.records.take_command(event, *command, draw, bindings);
  for (Json& binding : bindings) {
    if (binding["kind"] == "constants" || binding["kind"] == "constant_buffer") {
      state.add_constants(event, shaders, binding);
    }
  }
  draw["shaders"] = std::move(shaders);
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
