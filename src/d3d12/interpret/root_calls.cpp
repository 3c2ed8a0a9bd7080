// The calls that set root signatures, root arguments and descriptor heaps.
#include "d3d12/interpret/meanings.h"

namespace fp {
namespace {

using namespace api::list;

constexpr auto kTable = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
constexpr auto kConstants = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;

// Setting the same signature again keeps its arguments.
void set_signature(RootState& root, const ID3D12RootSignature* signature, Action& action) {
  action.kind = ActionKind::State;
  if (root.signature.value == api::id_of(signature)) return;
  root.signature = {api::id_of(signature), action.number};
  root.stale.swap(root.arguments);
  root.arguments.clear();
}

void set_root(RootState& root, RootArgument argument, Action& action) {
  action.kind = ActionKind::State;
  action.only_binds = true;
  argument.by = action.number;
  if (argument.type == kTable) argument.heaps_by = action.state.heaps.by;
  root.set(argument);
}

void set_view(RootState& root, const auto& call, D3D12_ROOT_PARAMETER_TYPE type, Action& action) {
  set_root(root, {call.RootParameterIndex, 0, type, call.BufferLocation}, action);
}

void set_words(RootState& root, const auto& call, Action& action) {
  action.kind = ActionKind::State;
  ByteReader in(
      view_bytes(call.pSrcData, call.pSrcData ? call.Num32BitValuesToSet * sizeof(uint32_t) : 0));
  for (uint32_t word = call.DestOffsetIn32BitValues; !in.done() && word < D3D12_MAX_ROOT_COST;
       ++word)
    set_root(root, {call.RootParameterIndex, word, kConstants, in.get<uint32_t>()}, action);
}

}  // namespace

void interpret(const SetGraphicsRootSignature& call, Action& action) {
  set_signature(action.state.graphics, call.pRootSignature, action);
}
void interpret(const SetGraphicsRootDescriptorTable& call, Action& action) {
  set_root(action.state.graphics, {call.RootParameterIndex, 0, kTable, call.BaseDescriptor.ptr},
           action);
}
void interpret(const SetGraphicsRoot32BitConstant& call, Action& action) {
  set_root(action.state.graphics,
           {call.RootParameterIndex, call.DestOffsetIn32BitValues, kConstants, call.SrcData},
           action);
}
void interpret(const SetGraphicsRoot32BitConstants& call, Action& action) {
  set_words(action.state.graphics, call, action);
}
void interpret(const SetGraphicsRootConstantBufferView& call, Action& action) {
  set_view(action.state.graphics, call, D3D12_ROOT_PARAMETER_TYPE_CBV, action);
}
void interpret(const SetGraphicsRootShaderResourceView& call, Action& action) {
  set_view(action.state.graphics, call, D3D12_ROOT_PARAMETER_TYPE_SRV, action);
}
void interpret(const SetGraphicsRootUnorderedAccessView& call, Action& action) {
  set_view(action.state.graphics, call, D3D12_ROOT_PARAMETER_TYPE_UAV, action);
}

void interpret(const SetComputeRootSignature& call, Action& action) {
  set_signature(action.state.compute, call.pRootSignature, action);
}
void interpret(const SetComputeRootDescriptorTable& call, Action& action) {
  set_root(action.state.compute, {call.RootParameterIndex, 0, kTable, call.BaseDescriptor.ptr},
           action);
}
void interpret(const SetComputeRoot32BitConstant& call, Action& action) {
  set_root(action.state.compute,
           {call.RootParameterIndex, call.DestOffsetIn32BitValues, kConstants, call.SrcData},
           action);
}
void interpret(const SetComputeRoot32BitConstants& call, Action& action) {
  set_words(action.state.compute, call, action);
}
void interpret(const SetComputeRootConstantBufferView& call, Action& action) {
  set_view(action.state.compute, call, D3D12_ROOT_PARAMETER_TYPE_CBV, action);
}
void interpret(const SetComputeRootShaderResourceView& call, Action& action) {
  set_view(action.state.compute, call, D3D12_ROOT_PARAMETER_TYPE_SRV, action);
}
void interpret(const SetComputeRootUnorderedAccessView& call, Action& action) {
  set_view(action.state.compute, call, D3D12_ROOT_PARAMETER_TYPE_UAV, action);
}

void interpret(const SetDescriptorHeaps& call, Action& action) {
  action.kind = ActionKind::State;
  std::vector<ObjectId> heaps;
  for (const auto* heap : elements(call.ppDescriptorHeaps, call.NumDescriptorHeaps))
    heaps.push_back(api::id_of(heap));
  // Binding the same heaps again keeps the tables.
  if (!std::ranges::is_permutation(heaps, action.state.heaps.value))
    action.state.heaps = {std::move(heaps), action.number};
}

}  // namespace fp
