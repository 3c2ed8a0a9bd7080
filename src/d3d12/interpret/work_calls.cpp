// Draws, dispatches, and the calls that work on acceleration structures.
#include "d3d12/interpret/build_inputs.h"
#include "d3d12/interpret/draw_counts.h"
#include "d3d12/interpret/meanings.h"

namespace fp {
namespace {

using api::id_of;
using namespace api::list;

constexpr auto kShaderRead = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
constexpr const char* kMetaCommand = "a meta command belongs to one driver";

void runs(Action& action, ActionKind kind, const DrawCounts& counts = {}) {
  action.kind = kind;
  action.counts = counts;
}

void add_shader_table(const auto& table, Action& action) {
  action.named.add_address(table.StartAddress, table.SizeInBytes,
                           reading(Role::ShaderTable, kShaderRead));
}

void add_sizes(const D3D12_RAYTRACING_ACCELERATION_STRUCTURE_POSTBUILD_INFO_DESC& info,
               uint64_t count, Action& action) {
  const bool pairs =
      info.InfoType == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_POSTBUILD_INFO_SERIALIZATION;
  action.named.add_address(info.DestBuffer, count * (pairs ? 2 : 1) * sizeof(uint64_t),
                           writing(Role::Build, D3D12_RESOURCE_STATE_UNORDERED_ACCESS));
}

}  // namespace

void interpret(const DrawInstanced& call, Action& action) {
  runs(action, ActionKind::Draw, plain_counts(call));
  action.has_vertices = true;
}

void interpret(const DrawIndexedInstanced& call, Action& action) {
  runs(action, ActionKind::Draw, indexed_counts(call));
  action.has_vertices = action.indexed = true;
}

void interpret(const DispatchMesh& call, Action& action) {
  runs(action, ActionKind::Draw, group_counts(call));
}

void interpret(const Dispatch& call, Action& action) {
  runs(action, ActionKind::Dispatch, group_counts(call));
}

void interpret(const DispatchRays& call, Action& action) {
  runs(action, ActionKind::Dispatch, ray_counts(*call.pDesc));
  action.records = call.pDesc;
  action.addressed = true;
  add_shader_table(call.pDesc->RayGenerationShaderRecord, action);
  add_shader_table(call.pDesc->MissShaderTable, action);
  add_shader_table(call.pDesc->HitGroupTable, action);
  add_shader_table(call.pDesc->CallableShaderTable, action);
}

void interpret(const DispatchGraph& call, Action& action) {
  runs(action, ActionKind::Dispatch);
  action.records = call.pDesc;
  action.addressed = true;
  const D3D12_DISPATCH_GRAPH_DESC& desc = *call.pDesc;
  constexpr Use kInput = reading(Role::Arguments, kShaderRead);
  if (desc.Mode == D3D12_DISPATCH_MODE_NODE_GPU_INPUT)
    action.named.add_address(desc.NodeGPUInput, sizeof(D3D12_NODE_GPU_INPUT), kInput);
  if (desc.Mode == D3D12_DISPATCH_MODE_MULTI_NODE_GPU_INPUT)
    action.named.add_address(desc.MultiNodeGPUInput, sizeof(D3D12_MULTI_NODE_GPU_INPUT), kInput);
  const D3D12_SET_WORK_GRAPH_DESC& graph = action.state.pipeline.value.graph;
  add_shader_table(graph.NodeLocalRootArgumentsTable, action);
  action.scratch = graph.BackingMemory;
}

void interpret(const ExecuteIndirect& call, Action& action) {
  action.kind = ActionKind::Other;
  const CommandSignatureInfo* signature =
      action.objects().command_signature(id_of(call.pCommandSignature));
  if (!signature) return;
  runs(action, signature->draws ? ActionKind::Draw : ActionKind::Dispatch);
  action.indirect = signature;
  action.has_vertices = signature->has_vertices;
  action.indexed = signature->indexed;
  action.addressed = signature->holds_addresses;
  action.state.apply(*signature, {});

  // Gives the address.
  const auto add = [&](const ID3D12Resource* named, uint64_t offset, uint64_t size) -> uint64_t {
    action.named.add_bytes(id_of(named), offset, size,
                           reading(Role::Arguments, D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT));
    const TrackedResource* buffer = action.objects().resource(id_of(named));
    return buffer ? buffer->info.address + offset : 0;
  };
  const uint64_t count = add(call.pCountBuffer, call.CountBufferOffset, sizeof(uint32_t));
  const uint64_t commands = add(call.pArgumentBuffer, call.ArgumentBufferOffset,
                                uint64_t{signature->stride} * call.MaxCommandCount);
  action.records =
      IndirectCommands{.address = commands, .count_address = count, .most = call.MaxCommandCount};
}

void interpret(const BuildRaytracingAccelerationStructure& call, Action& action) {
  action.kind = ActionKind::Structure;
  const BuildDesc& desc = *(action.build = call.pDesc);
  action.scratch = {desc.ScratchAccelerationStructureData, Accesses::kToTheEnd};
  action.addressed = desc.Inputs.Type == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL;
  if (action.addressed) action.records = &desc.Inputs;

  const auto inputs = input_ranges(desc.Inputs);
  if (!inputs) action.unsupported = "the build has a type of geometry that is not known";
  for (const auto [first, end] : inputs.value_or(std::vector<Range>{}))
    action.named.add_address(first, end - first, reading(Role::Build, kShaderRead));
  if (is_update(desc.Inputs)) action.named.add_structure(desc.SourceAccelerationStructureData, {});
  action.named.add_structure(desc.DestAccelerationStructureData, {.writes = true});
  for (const auto& each : elements(call.pPostbuildInfoDescs, call.NumPostbuildInfoDescs))
    add_sizes(each, 1, action);
}

void interpret(const EmitRaytracingAccelerationStructurePostbuildInfo& call, Action& action) {
  action.kind = ActionKind::Structure;
  add_sizes(*call.pDesc, call.NumSourceAccelerationStructures, action);
}

void interpret(const CopyRaytracingAccelerationStructure& call, Action& action) {
  action.kind = ActionKind::Structure;
  const auto [to, from, mode] = call;
  if (mode == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_CLONE ||
      mode == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_COMPACT) {
    action.structure_copy = {.from = from, .to = to};
    action.named.add_structure(from, {});
    action.named.add_structure(to, {.writes = true});
    return;
  }
  action.unsupported = "a serialised or decoded acceleration structure belongs to one driver";
  if (mode == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_DESERIALIZE)
    action.structure_copy = {.to = to};
}

void interpret(const InitializeMetaCommand&, Action& action) {
  action.kind = ActionKind::Other;
  action.unsupported = kMetaCommand;
}

void interpret(const ExecuteMetaCommand&, Action& action) {
  action.kind = ActionKind::Other;
  action.unsupported = kMetaCommand;
}

}  // namespace fp
