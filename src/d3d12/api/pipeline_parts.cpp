#include "d3d12/api/subobjects.h"
#include "d3d12/api/walks.h"

namespace fp::api {
namespace {

template <class Other>
void add(PipelineParts&, const Other&) {}

void add(PipelineParts& parts, ID3D12RootSignature* signature) { parts.root_signature = signature; }

void add(PipelineParts& parts, const D3D12_GLOBAL_ROOT_SIGNATURE& global) {
  add(parts, global.pGlobalRootSignature);
}

void add(PipelineParts& parts, const D3D12_SHADER_BYTECODE& shader) {
  if (shader.pShaderBytecode && shader.BytecodeLength != 0) parts.shaders.push_back(shader);
}

void add(PipelineParts& parts, const D3D12_DXIL_LIBRARY_DESC& library) {
  add(parts, library.DXILLibrary);
}

void add(PipelineParts& parts, const D3D12_STREAM_OUTPUT_DESC& output) {
  parts.streams_output |= output.NumEntries != 0;
}

template <class Subobjects>
void add_subobjects(PipelineParts& parts, const Subobjects& subobjects) {
  for (const auto& subobject : subobjects) {
    with_payload_type(subobject.Type,
                      [&]<class T>() { add(parts, *static_cast<const T*>(subobject.pDesc)); });
  }
}

void add(PipelineParts& parts, const D3D12_STATE_OBJECT_DESC& desc) {
  add_subobjects(parts, std::span(desc.pSubobjects, desc.NumSubobjects));
}

}  // namespace

PipelineParts pipeline_parts(const Call& call) {
  PipelineParts parts;
  if (const auto* graphics = call.as<device::CreateGraphicsPipelineState>()) {
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc = *graphics->pDesc;
    add(parts, desc.pRootSignature);
    for (const auto& shader : {desc.VS, desc.HS, desc.DS, desc.GS, desc.PS}) add(parts, shader);
    add(parts, desc.StreamOutput);
  } else if (const auto* compute = call.as<device::CreateComputePipelineState>()) {
    add(parts, compute->pDesc->pRootSignature);
    add(parts, compute->pDesc->CS);
  } else if (const auto* stream = call.as<device::CreatePipelineState>()) {
    add_subobjects(parts, split_stream(*stream->pDesc));
  } else if (const auto* state_object = call.as<device::CreateStateObject>()) {
    add(parts, *state_object->pDesc);
  } else if (const auto* addition = call.as<device::AddToStateObject>()) {
    add(parts, *addition->pAddition);
  }
  return parts;
}

}  // namespace fp::api
