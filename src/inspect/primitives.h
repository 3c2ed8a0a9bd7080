// Makes primitives of a mesh's rows, and finds those that cover a pixel.
#pragma once

#include "inspect/mesh.h"

namespace fp {

// From its topology and its indices. Adjacent vertices are no corners.
// With `cuts_lists`, a row with no index starts a list anew too.
void assemble_primitives(Mesh& mesh, bool cuts_lists = false);

struct PickedPrimitive {
  uint64_t primitive = 0;  // As Mesh::row_of counts them.
  std::optional<double> depth;
};

// Those over the pixel's centre, whichever way they face, from the least depth on. The mesh is one
// that a stage hands on.
std::vector<PickedPrimitive> primitives_at(const Mesh& mesh, uint64_t x, uint64_t y);

}  // namespace fp
