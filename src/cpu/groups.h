// Runs groups of threads: those of a dispatch, and those of amplification and mesh shaders.
#pragma once

#include "cpu/workers.h"

namespace fp::cpu {

using Grid = std::array<uint32_t, 3>;

inline uint64_t cells_in(Grid grid) { return uint64_t{grid[0]} * grid[1] * grid[2]; }
// X counts fastest.
inline Grid cell_at(Grid grid, uint64_t index) {
  return {static_cast<uint32_t>(index % grid[0]), static_cast<uint32_t>(index / grid[0] % grid[1]),
          static_cast<uint32_t>(index / grid[0] / grid[1])};
}

// These throw an Error for an unknown answer at what cannot be run, and past the limits.

// `prepare` gives each wave its host, its shelves and its payload.
void run_group(const Shader& shader, const Call& call, Grid group, Desk& desk,
               const std::function<void(Wave&)>& prepare);

// Only the groups whose places in the grid lie in `some`.
void dispatch(const Shader& shader, const Call& call, Grid groups, Workers& workers,
              Range some = {0, UINT64_MAX});

void check_grid(Grid groups);

}  // namespace fp::cpu
