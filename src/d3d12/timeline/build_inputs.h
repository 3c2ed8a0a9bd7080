// The bytes that an acceleration structure is built from.
#pragma once

#include <optional>

#include "d3d12/api/direct3d.h"
#include "d3d12/timeline/range_set.h"

namespace fp {

// By address, each once. Of an array of pointers to instances, only the pointers. Empty if a
// geometry is of an unknown type.
std::optional<std::vector<Range>> input_ranges(
    const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS& inputs);

inline bool is_update(const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS& inputs) {
  return inputs.Flags & D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAG_PERFORM_UPDATE;
}

// The other modes read or write bytes that belong to one driver.
inline bool duplicates(D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE mode) {
  return mode == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_CLONE ||
         mode == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_COMPACT;
}

}  // namespace fp
