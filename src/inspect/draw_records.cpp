#include "inspect/draw_records.h"

#include "format/texel_format.h"
#include "inspect/given_ids.h"
#include "store/frame_file.h"
#include "store/resource_names.h"

namespace fp {
namespace {

void set_by_command(const Json& argument, Json& binding) {
  const Json& kind = argument.at("kind");
  const bool is_root = argument.contains("parameter");
  if (is_root ? argument["parameter"] != binding["parameter"]
              : kind != binding["kind"] || argument.value("slot", Json()) != binding["slot"]) {
    return;
  }
  if (kind == "constants") {
    size_t word = argument.at("first");
    for (const Json& value : argument.at("words")) {
      if (word < binding["detail"].size()) binding["detail"][word++] = value;
    }
    return;
  }
  for (const char* key : {"resource", "resource_name", "start", "size", "stride", "format"}) {
    if (argument.contains(key)) binding[key] = argument[key];
  }
  if (kind == "index_buffer")
    binding["stride"] =
        plane_layout(format_or_unknown(binding["format"].get<std::string>()), 0).block_bytes;
  binding["status"] = binding["resource"].is_null() ? "unbound" : "bound";
  binding["detail"] = is_root ? Json{{"root", true}, {"unsized", true}} : Json();
}

}  // namespace

DrawRecords::DrawRecords(const FrameFile& file)
    : file_(file),
      commands_(file.prepare(
          "SELECT number, call, vertices, instances, first_vertex, first_index, first_instance,"
          R"( groups_x, groups_y, groups_z, sets AS "sets:json")"
          " FROM indirect_commands WHERE event = ? AND number >= ? ORDER BY number LIMIT ?")),
      records_(file.prepare(
          text("SELECT command, kind, number, export, resource, {} AS resource_name, start,"
               R"( sets AS "sets:json" FROM (SELECT rowid AS turn, *,)"
               "  row_number() OVER (PARTITION BY kind ORDER BY rowid) AS place"
               "  FROM shader_records WHERE event = ?)"
               " r WHERE place <= ? ORDER BY turn",
               resource_name_sql("r.resource", "r.event")))),
      record_count_(file.prepare("SELECT count(*) FROM shader_records WHERE event = ?")),
      exports_(file.prepare(R"(SELECT name, kind, imports AS "imports:json")"
                            " FROM pipeline_exports WHERE pipeline = ? ORDER BY name")),
      name_(file.prepare("SELECT " + resource_name_sql("?1", "?2"))) {}

Json DrawRecords::commands(uint64_t event, uint64_t limit, uint64_t first) {
  return with_names(event, rows_json(commands_.with(event, first, limit)));
}

void DrawRecords::take_command(uint64_t event, uint64_t command, Json& draw, Json& bindings) {
  require_command(file_, event, command);
  const Json row = commands(event, 1, command).at(0);
  draw["command"] = command;
  for (const auto& [key, value] : row.items()) {
    if (key != "number" && key != "sets") draw[key] = value;
  }
  for (const Json& argument : row["sets"]) {
    for (Json& binding : bindings) set_by_command(argument, binding);
  }
}

void DrawRecords::describe(uint64_t event, uint64_t pipeline, Json& draw) {
  draw["indirect_commands"] = commands(event, kShownRecords);
  record_count_.with(event).step();
  const int64_t count = record_count_.integer(0);
  draw["shader_records"] = count == 0
                               ? Json::array()
                               : with_names(event, rows_json(records_.with(event, kShownRecords)));
  draw["shader_record_count"] = count;
  draw["exports"] = rows_json(exports_.with(pipeline));
}

Json DrawRecords::with_names(uint64_t event, Json rows) {
  for (Json& row : rows) {
    for (Json& argument : row["sets"]) {
      if (!argument.contains("resource")) continue;
      const Json resource = argument["resource"];
      const bool found = resource.is_number() &&
                         name_.with(resource.get<int64_t>(), event).step() && !name_.is_null(0);
      argument["resource_name"] = found ? Json(name_.string(0)) : Json();
    }
  }
  return rows;
}

}  // namespace fp
