#include "d3d12/interpret/build_inputs.h"

#include <algorithm>

#include "model/range_set.h"

namespace fp {

std::optional<std::vector<Range>> input_ranges(
    const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS& inputs) {
  RangeSet ranges;
  const auto add = [&](uint64_t address, uint64_t count, uint64_t stride, uint64_t element) {
    if (address == 0 || count == 0) return;
    // Only the low half of a stride counts.
    ranges.add({address, address + (count - 1) * static_cast<uint32_t>(stride) + element});
  };
  const bool pointers = inputs.DescsLayout == D3D12_ELEMENTS_LAYOUT_ARRAY_OF_POINTERS;
  if (inputs.Type == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL) {
    const uint64_t size = pointers ? sizeof(uint64_t) : sizeof(D3D12_RAYTRACING_INSTANCE_DESC);
    add(inputs.InstanceDescs, inputs.NumDescs, size, size);
    return ranges.ranges();
  }
  if (inputs.Type != D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL) return std::nullopt;
  for (uint32_t i = 0; i < inputs.NumDescs; ++i) {
    const auto& geometry = pointers ? *inputs.ppGeometryDescs[i] : inputs.pGeometryDescs[i];
    if (geometry.Type == D3D12_RAYTRACING_GEOMETRY_TYPE_TRIANGLES) {
      constexpr uint64_t kLargestVertex = 3 * sizeof(float);
      const auto& [transform, index_format, format, indices, vertices, index_start, vertex] =
          geometry.Triangles;
      const uint64_t index = index_format == DXGI_FORMAT_R16_UINT ? 2 : 4;
      add(transform, 1, 0, sizeof(float[3][4]));
      add(index_start, indices, index, index);
      add(vertex.StartAddress, vertices, vertex.StrideInBytes, kLargestVertex);
    } else if (geometry.Type == D3D12_RAYTRACING_GEOMETRY_TYPE_PROCEDURAL_PRIMITIVE_AABBS) {
      const auto& [count, boxes] = geometry.AABBs;
      add(boxes.StartAddress, count, boxes.StrideInBytes, sizeof(D3D12_RAYTRACING_AABB));
    } else {
      return std::nullopt;
    }
  }
  return ranges.ranges();
}

}  // namespace fp
