// Divides a patch, by section 11.7 of Direct3D 11.3's functional specification.
#pragma once

#include "ir/module.h"

namespace fp::cpu {

struct Factors {
  std::array<float, 4> edges{};
  std::array<float, 2> inside{};
};

struct Tessellation {
  std::vector<std::array<float, 2>> points;
  std::vector<uint32_t> indices;
};

uint32_t tessellated_corners(const ir::Module& hull);

// Empty for a patch that is culled.
Tessellation divide_patch(const ir::Module& hull, Factors factors);

}  // namespace fp::cpu
