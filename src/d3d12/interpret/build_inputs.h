// The bytes that an acceleration structure is built from.
#pragma once

#include <optional>

#include "d3d12/api/direct3d.h"
#include "model/range_map.h"

namespace fp {

// By address, each once. Of an array of pointers to instances, only the pointers. Empty if a
// geometry is of an unknown type.
std::optional<std::vector<Range>> input_ranges(
    const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS& inputs);

inline bool is_update(const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS& inputs) {
  return inputs.Flags & D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAG_PERFORM_UPDATE;
}

}  // namespace fp
