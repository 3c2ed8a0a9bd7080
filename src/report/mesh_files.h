// A mesh as JSON, CSV and glTF.
#pragma once

#include "inspect/primitives.h"

namespace fp {

constexpr uint64_t kMostMeshPageRows = 100000;

// A run of rows, or else those of some primitives.
struct MeshPage {
  uint64_t first = 0;
  uint64_t count = kMostMeshPageRows;
  std::optional<uint64_t> primitive;  // Of the mesh's first instance.
  std::optional<std::array<uint64_t, 2>> pixel;
};

// docs/meshes.md has the keys. Throws an Error for a row or a primitive that it lacks.
Json mesh_json(const Mesh& mesh, const MeshPage& page);

// A column for each component. A value that is not known is left empty.
std::string mesh_csv(const Mesh& mesh);

// Binary, as in a .glb file, or else text. Throws an Error if it has no position.
Bytes mesh_gltf(const Mesh& mesh, bool binary);

// For the viewer: how many rows, corners and primitives, as 32-bit integers; four floats of the
// column for each row; and the rows of each primitive. It ends with the instance that passes
// `most_rows`.
Bytes mesh_geometry(const Mesh& mesh, size_t column, uint64_t most_rows);

}  // namespace fp
