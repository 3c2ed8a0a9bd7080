#include "report/mesh_files.h"

#include <cmath>

#include "base/error.h"
#include "inspect/pixel_history.h"
#include "inspect/typed_values.h"
#include "report/csv.h"

namespace fp {
namespace {

std::optional<uint64_t> instance_of(const Mesh& mesh, uint64_t row) {
  return mesh.indices.empty() ? std::nullopt
                              : std::optional(mesh.first_instance + row / mesh.indices.size());
}

std::optional<uint32_t> index_of(const Mesh& mesh, uint64_t row) {
  if (mesh.indices.empty()) return std::nullopt;
  return mesh.indices[row % mesh.indices.size()].transform(
      [&](uint32_t index) { return static_cast<uint32_t>(index + mesh.first_vertex); });
}

Json vertex_json(const Mesh& mesh, uint64_t row) {
  Json values = Json::object();
  for (const auto [index, column] : std::views::enumerate(mesh.columns)) {
    Json& numbers = values[column.name];
    const std::optional<Texel> value = mesh.value(row, index);
    for (uint32_t i = 0; value && i < column.components; ++i)
      numbers.push_back(number_json((*value)[i], column.is_integer));
  }
  return {{"row", row},
          {"instance", or_null(instance_of(mesh, row))},
          {"index", or_null(index_of(mesh, row))},
          {"values", std::move(values)}};
}

void add_primitives(const Mesh& mesh, const std::vector<PickedPrimitive>& picked, Json& json) {
  for (const auto& [primitive, depth] :
       picked | std::views::take(kMostMeshPageRows / mesh.corners)) {
    Json rows;
    for (uint32_t corner = 0; corner < mesh.corners; ++corner) {
      rows.push_back(mesh.row_of(primitive, corner));
      json["vertices"].push_back(vertex_json(mesh, rows.back()));
    }
    json["primitives"].push_back({{"primitive", primitive % mesh.primitives_of_instance()},
                                  {"instance", or_null(instance_of(mesh, rows[0]))},
                                  {"rows", rows},
                                  {"depth", depth ? number_json(*depth, false) : Json()}});
  }
}

}  // namespace

Json mesh_json(const Mesh& mesh, const MeshPage& page) {
  Json columns = Json::array();
  for (const MeshColumn& column : mesh.columns)
    columns.push_back(
        {{"name", column.name}, {"type", column.type}, {"components", column.components}});
  Json json{{"event", mesh.query.event},
            {"command", or_null(mesh.query.command)},
            {"stage", mesh.stage},
            {"source", source_name(mesh.why_unknown.empty(), mesh.provenance)},
            {"replay", provenance_json(mesh.provenance)},
            {"reason", mesh.why_unknown.empty() ? Json() : Json(mesh.why_unknown)},
            {"topology", mesh.topology},
            {"columns", columns},
            {"position", mesh.position ? Json(mesh.columns[*mesh.position].name) : Json()},
            {"instances", mesh.instances},
            {"total_rows", mesh.rows},
            {"total_primitives", mesh.primitives()},
            {"truncated", mesh.truncated},
            {"primitives", Json::array()},
            {"vertices", Json::array()}};
  if (mesh.rows == 0) return json;
  if (page.pixel) {
    add_primitives(mesh, primitives_at(mesh, (*page.pixel)[0], (*page.pixel)[1]), json);
  } else if (page.primitive) {
    if (*page.primitive >= mesh.primitives_of_instance())
      bad_input("there is no primitive {}: it has {}", *page.primitive,
                mesh.primitives_of_instance());
    add_primitives(mesh, {{*page.primitive}}, json);
  } else {
    if (page.count == 0 || page.count > kMostMeshPageRows)
      bad_input("--count is {}; give from 1 to {} rows", page.count, kMostMeshPageRows);
    if (page.first >= mesh.rows)
      bad_input("there is no row {}: the rows run from 0 to {}", page.first, mesh.rows - 1);
    for (uint64_t row = page.first; row < std::min(mesh.rows, page.first + page.count); ++row)
      json["vertices"].push_back(vertex_json(mesh, row));
  }
  return json;
}

std::string mesh_csv(const Mesh& mesh) {
  std::string csv = "row,instance,index";
  for (const MeshColumn& column : mesh.columns) {
    for (uint32_t i = 0; i < column.components; ++i)
      csv += ',' + csv_text(text("{}.{}", column.name, "xyzw"[i]));
  }
  const auto number = [](auto value) { return value ? std::to_string(*value) : ""; };
  for (uint64_t row = 0; row < mesh.rows; ++row) {
    csv += text("\n{},{},{}", row, number(instance_of(mesh, row)), number(index_of(mesh, row)));
    for (const auto [index, column] : std::views::enumerate(mesh.columns)) {
      const std::optional<Texel> value = mesh.value(row, index);
      for (uint32_t i = 0; i < column.components; ++i)
        csv += ',' + (value ? channel_text((*value)[i], column.is_integer) : "");
    }
  }
  return csv + '\n';
}

Bytes mesh_geometry(const Mesh& mesh, size_t column, uint64_t most_rows) {
  const uint64_t each = std::max<uint64_t>(mesh.rows_of_instance(), 1);
  const uint64_t rows = std::min(mesh.rows, align_up(most_rows, each));
  const uint64_t primitives = rows / each * mesh.primitives_of_instance();
  ByteWriter out;
  for (const uint64_t count : {rows, uint64_t{mesh.corners}, primitives}) out.put<uint32_t>(count);
  for (uint64_t row = 0; row < rows; ++row) {
    for (const double value : mesh.value(row, column).value_or(Texel{NAN, NAN, NAN, NAN}))
      out.put(static_cast<float>(value));
  }
  for (uint64_t corner = 0; corner < primitives * mesh.corners; ++corner)
    out.put<uint32_t>(mesh.row_of(corner / mesh.corners, corner % mesh.corners));
  return out.copy();
}

}  // namespace fp
