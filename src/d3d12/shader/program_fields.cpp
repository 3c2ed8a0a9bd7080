#include "d3d12/shader/program_fields.h"

#include <directx/d3d12shader.h>

#include "base/error.h"

namespace fp {

Stage stage_of_version(uint32_t version_token) {
  const uint32_t type = D3D12_SHVER_GET_TYPE(version_token);
  switch (type) {
    case D3D12_SHVER_PIXEL_SHADER: return Stage::Pixel;
    case D3D12_SHVER_VERTEX_SHADER: return Stage::Vertex;
    case D3D12_SHVER_GEOMETRY_SHADER: return Stage::Geometry;
    case D3D12_SHVER_HULL_SHADER: return Stage::Hull;
    case D3D12_SHVER_DOMAIN_SHADER: return Stage::Domain;
    case D3D12_SHVER_COMPUTE_SHADER: return Stage::Compute;
    case D3D12_SHVER_LIBRARY: return Stage::Library;
    case D3D12_SHVER_MESH_SHADER: return Stage::Mesh;
    case D3D12_SHVER_AMPLIFICATION_SHADER: return Stage::Amplification;
    default: bad_input("{} is not a known shader stage", type);
  }
}

ShaderBinding binding_of_range(D3D12_DESCRIPTOR_RANGE_TYPE type, uint32_t space, uint32_t first,
                               uint32_t last) {
  if (last < first) bad_input("a range of registers runs from {} back to {}", first, last);
  return {.type = type,
          .space = space,
          .first = first,
          .count = last == UINT32_MAX ? kUnbounded : last - first + 1,
          .written = false,
          .counted = false};
}

}  // namespace fp
