#include "d3d12/shader/shader_info.h"

#include "base/error.h"
#include "d3d12/shader/container.h"
#include "d3d12/shader/dxbc_shader.h"
#include "d3d12/shader/dxil_shader.h"

namespace fp {
namespace {

ShaderInfo read_program(const Container& container) {
  if (const auto program = container.part("DXIL")) return read_dxil_shader(container, *program);
  if (const auto program = container.part("SHEX")) return read_dxbc_shader(*program);
  if (const auto program = container.part("SHDR")) return read_dxbc_shader(*program);
  bad_input("its container has no DXIL, SHEX or SHDR part");
}

}  // namespace

std::string_view stage_name(Stage stage) {
  switch (stage) {
    case Stage::Vertex: return "vs";
    case Stage::Hull: return "hs";
    case Stage::Domain: return "ds";
    case Stage::Geometry: return "gs";
    case Stage::Pixel: return "ps";
    case Stage::Compute: return "cs";
    case Stage::Amplification: return "as";
    case Stage::Mesh: return "ms";
    case Stage::Library: break;
  }
  return "lib";
}

UniformIndices all_or_none(const std::set<std::optional<UniformIndex>>& indices) {
  UniformIndices all;
  for (const std::optional<UniformIndex>& index : indices) {
    if (!index) return {};
    all.push_back(*index);
  }
  return all;
}

void reach_everything(ShaderInfo& info) {
  for (ShaderBinding& binding : info.bindings) {
    if (binding.type != D3D12_DESCRIPTOR_RANGE_TYPE_UAV) continue;
    binding.order.contents = binding.written;
    binding.order.counter = binding.counted;
  }
  info.order_in_heap.contents = info.order_in_heap.counter = info.indexes_heaps && info.writes_heap;
  info.order_in_outputs = true;
}

ShaderInfo read_shader(ByteView container) {
  try {
    const Container parts(container);
    ShaderInfo info = read_program(parts);
    // The shader's own container has a valid checksum, so a runtime accepts it too.
    if (parts.part("RTS0")) info.root_signature.assign(parts.bytes().begin(), parts.bytes().end());
    return info;
  } catch (const Error& error) {
    bad_input("cannot read a shader's bytecode: {}", error.what());
  }
}

}  // namespace fp
