// A draw's vertices, as it reads them or as a stage hands them on, and its primitives.
#pragma once

#include "format/texel_decode.h"
#include "inspect/redo.h"

namespace fp {

constexpr uint64_t kMostMeshRows = uint64_t{1} << 25;

struct MeshQuery {
  uint64_t event = 0;
  std::optional<uint64_t> command;
  std::string stage = "in";  // Or out, or a stage as vs.
  // With none, the input has the first instance, and the vertex shader's output all.
  std::optional<uint64_t> instance;
};

struct MeshColumn {
  std::string name;
  std::string type;  // A format, or as float3.
  uint32_t components = 0;
  bool is_integer = false;
};

struct Mesh {
  MeshQuery query;
  std::string stage;  // in, vs, ds, gs or ms.
  std::string topology;
  std::vector<MeshColumn> columns;
  std::optional<size_t> position;  // The column that is, or feeds, the position.
  uint64_t rows = 0;
  // Empty where it is not known.
  std::function<std::optional<Texel>(uint64_t row, size_t column)> value;

  // Unless later stages make the vertices, each instance has a row for each index. An empty one
  // cuts a strip, or is not known.
  std::vector<std::optional<uint32_t>> indices;
  int64_t first_vertex = 0;  // It is added to each index.
  uint64_t first_instance = 0;
  uint64_t instances = 0;  // Of the draw.

  // The rows of each primitive, for the first instance that it has.
  uint32_t corners = 1;
  std::vector<uint32_t> corner_rows;

  Json viewport;
  std::optional<Provenance> provenance;
  std::string why_unknown;  // Of all of it if it has no column, or else of some values.
  bool truncated = false;

  uint64_t rows_of_instance() const { return indices.empty() ? rows : indices.size(); }
  uint64_t primitives_of_instance() const { return corner_rows.size() / corners; }
  uint64_t primitives() const {
    return rows == 0 ? 0 : rows / rows_of_instance() * primitives_of_instance();
  }
  // Primitives are counted through all the instances that it has.
  uint64_t row_of(uint64_t primitive, uint32_t corner) const;
};

// Throws an Error for a query that names no such thing.
Mesh read_mesh(const FrameFile& file, const MeshQuery& query, Redo* redo);

}  // namespace fp
