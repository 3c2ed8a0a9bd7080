#include "d3d12/timeline/objects.h"

namespace fp {

CommandSignatureInfo read_command_signature(const D3D12_COMMAND_SIGNATURE_DESC& desc) {
  CommandSignatureInfo info{desc.ByteStride};
  if (!desc.pArgumentDescs) return info;
  for (const auto& argument : std::span(desc.pArgumentDescs, desc.NumArgumentDescs)) {
    switch (argument.Type) {
      case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW:
      case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED:
      case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_MESH: info.draws = true; break;
      case D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW:
      case D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW:
      case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW:
      case D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW:
      case D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW:
      case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS: info.holds_addresses = true; break;
      default: break;
    }
  }
  return info;
}

}  // namespace fp
