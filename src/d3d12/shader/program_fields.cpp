#include "d3d12/shader/program_fields.h"

// clang-format off: it needs the declarations of COM first.
#include "d3d12/api/direct3d.h"
#include <directx/d3d12shader.h>
// clang-format on

#include "base/error.h"
#include "d3d12/shader/dxbc_program.h"
#include "format/setting_values.h"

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

std::string profile_of(uint32_t version_token) {
  return text("{}_{}_{}", stage_name(stage_of_version(version_token)),
              D3D12_SHVER_GET_MAJOR(version_token), D3D12_SHVER_GET_MINOR(version_token));
}

uint32_t registers_between(uint32_t first, uint32_t last) {
  if (last < first) bad_input("a range of registers runs from {} back to {}", first, last);
  return last == UINT32_MAX ? kUnbounded : last - first + 1;
}

void set_interpolation(uint32_t mode, ir::Element& element) {
  const auto is_either = [mode](uint32_t first, uint32_t second) {
    return mode == first || mode == second;
  };
  const bool is_linear = is_either(D3D10_SB_INTERPOLATION_LINEAR_NOPERSPECTIVE,
                                   D3D10_SB_INTERPOLATION_LINEAR_NOPERSPECTIVE_CENTROID) ||
                         mode == D3D10_SB_INTERPOLATION_LINEAR_NOPERSPECTIVE_SAMPLE;
  element.interpolation = mode <= D3D10_SB_INTERPOLATION_CONSTANT ? ir::Interpolation::Flat
                          : is_linear                             ? ir::Interpolation::Linear
                                                                  : ir::Interpolation::Perspective;
  if (is_either(D3D10_SB_INTERPOLATION_LINEAR_CENTROID,
                D3D10_SB_INTERPOLATION_LINEAR_NOPERSPECTIVE_CENTROID))
    element.spot = ir::Spot::Centroid;
  if (is_either(D3D10_SB_INTERPOLATION_LINEAR_SAMPLE,
                D3D10_SB_INTERPOLATION_LINEAR_NOPERSPECTIVE_SAMPLE))
    element.spot = ir::Spot::Sample;
}

uint32_t corners_of_strip(uint32_t topology) {
  return topology == D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP ? 3
         : topology == D3D_PRIMITIVE_TOPOLOGY_LINESTRIP   ? 2
                                                          : 1;
}

std::string nth_name(std::string_view names, uint64_t number) {
  auto rest = names | std::views::split(' ') |
              std::views::drop(std::min<uint64_t>(number, names.size() + 1));
  return rest.empty() ? std::to_string(number) : std::string(std::string_view(rest.front()));
}

std::string plain_path(std::string_view path) {
  std::string plain = lower_case(path);
  std::ranges::replace(plain, '\\', '/');
  return plain.starts_with("./") ? plain.substr(2) : plain;
}

void list_instruction(std::string words, size_t depth, ir::Listing& listing) {
  constexpr size_t kDeepestIndent = 32;
  listing.disassembly += text("{:>5}: {:{}}{}\n", listing.instructions.size(), "",
                              2 * std::min(depth, kDeepestIndent), words);
  listing.instructions.push_back({.text = std::move(words)});
}

}  // namespace fp
