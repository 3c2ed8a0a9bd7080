// The triangles of the stone circle.
#pragma once

#include <cstdint>
#include <vector>

#include "world/vectors.h"

namespace particles {

struct Vertex {
  Vec3 position, normal;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<uint16_t> indices;
};

Mesh stones_mesh();
Mesh ground_mesh();

}  // namespace particles
