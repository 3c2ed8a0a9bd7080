#include "d3d12/interpret/command_signature.h"

namespace fp {

CommandSignatureInfo read_command_signature(const D3D12_COMMAND_SIGNATURE_DESC& desc) {
  CommandSignatureInfo info{desc.ByteStride};
  if (!desc.pArgumentDescs) return info;
  info.arguments.assign(desc.pArgumentDescs, desc.pArgumentDescs + desc.NumArgumentDescs);
  for (const D3D12_INDIRECT_ARGUMENT_DESC& argument : info.arguments) {
    info.indexed |= argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED;
    info.has_vertices |= info.indexed || argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DRAW;
    info.draws |= info.has_vertices || argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_MESH;
    info.traces |= argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS;
    info.holds_addresses |= starts_with_address(argument);
  }
  return info;
}

bool CommandSignatureInfo::sets_root_view(std::optional<uint32_t> parameter) const {
  return std::ranges::any_of(arguments, [&](const D3D12_INDIRECT_ARGUMENT_DESC& each) {
    // Each type of root view has its parameter first.
    return root_view_type(each) &&
           (!parameter || each.ConstantBufferView.RootParameterIndex == parameter);
  });
}

std::optional<D3D12_ROOT_PARAMETER_TYPE> root_view_type(
    const D3D12_INDIRECT_ARGUMENT_DESC& argument) {
  switch (argument.Type) {
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW: return D3D12_ROOT_PARAMETER_TYPE_CBV;
    case D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW: return D3D12_ROOT_PARAMETER_TYPE_SRV;
    case D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW: return D3D12_ROOT_PARAMETER_TYPE_UAV;
    default: return std::nullopt;
  }
}

uint64_t bytes_of(const D3D12_INDIRECT_ARGUMENT_DESC& argument) {
  switch (argument.Type) {
    case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW: return sizeof(D3D12_DRAW_ARGUMENTS);
    case D3D12_INDIRECT_ARGUMENT_TYPE_DRAW_INDEXED: return sizeof(D3D12_DRAW_INDEXED_ARGUMENTS);
    case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH:
    case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_MESH: return sizeof(D3D12_DISPATCH_ARGUMENTS);
    case D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS: return sizeof(D3D12_DISPATCH_RAYS_DESC);
    case D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW:
    case D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW: return sizeof(D3D12_VERTEX_BUFFER_VIEW);
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT:
      return uint64_t{argument.Constant.Num32BitValuesToSet} * sizeof(uint32_t);
    default: return starts_with_address(argument) ? sizeof(D3D12_GPU_VIRTUAL_ADDRESS) : 0;
  }
}

bool starts_with_address(const D3D12_INDIRECT_ARGUMENT_DESC& argument) {
  return root_view_type(argument) ||
         argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW ||
         argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW ||
         argument.Type == D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS;
}

}  // namespace fp
